package io.sluice.csv.layout;

import io.sluice.csv.layout.FirstLine.Role;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.options.HeaderMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a table's delimiter and first line by the shape of the lines alone. */
record HeaderShape(CsvFormat format, List<Sample> samples) {
  /** A heading under one delimiter, and how many lines that cuts alike. */
  private record Candidate(Heading heading, long linesAlike) {}

  /** Empty for a file with no record. */
  Optional<Heading> find() {
    return samples.stream()
        .flatMap(sample -> candidate(sample).stream())
        .max(
            Comparator.comparingLong(Candidate::linesAlike)
                .thenComparingLong(found -> -uncutCells(found.heading()))
                .thenComparingInt(found -> found.heading().line().cells().size()))
        .map(Candidate::heading)
        .or(this::oneColumn);
  }

  /** The heading under one delimiter, if that cuts the lines into several cells. */
  private Optional<Candidate> candidate(Sample sample) {
    Outline outline = new Outline(sample, false);
    if (outline.cells() == 1) {
      return Optional.empty();
    }
    int start = tableStart(outline);
    if (outline.line(start).cells().size() > 1) {
      return Optional.of(new Candidate(heading(sample, outline, start), outline.linesAlike()));
    }
    // Cells below a single name are rows with no header, unless each line may be one value.
    List<Line> rows = sample.rowsFrom(outline.line(start).end());
    boolean areCells =
        List.of(",", "\t").contains(sample.syntax().delimiter())
            && !outline.isSpaced()
            && outline.linesAlike() == rows.size()
            && rows.stream().anyMatch(Line::hasValue)
            && !rows.stream().allMatch(row -> isOneValue(row, sample));
    return areCells
        ? Optional.of(new Candidate(new Heading(sample, rows.get(0), false), rows.size()))
        : Optional.empty();
  }

  private int tableStart(Outline outline) {
    Titles titles = new Titles(outline);
    if (format.header() == HeaderMode.FALSE || format.header() == HeaderMode.SKIP) {
      return titles.first();
    }
    int start = titles.tableStart();
    List<Line> table = outline.lines().subList(start, outline.lines().size());
    boolean mayBeProse =
        outline.isSpaced()
            && outline.line(titles.first()).cells().size() == 1
            && !outline.followsGap(start)
            && !outline.asFirst(start).namesValues(column -> true);
    if (mayBeProse
        || table.stream().filter(line -> line.cells().size() > 1).count() * 2 <= table.size()) {
      return titles.first();
    }
    int doubtful = titles.doubtAbove(start).orElse(start);
    boolean saidToBeHeader =
        format.header() == HeaderMode.TRUE
            && doubtful == titles.first()
            && outline.line(doubtful).cells().size() >= outline.cells()
            && doubtful + 1 == start;
    return saidToBeHeader || format.doubtfulLines() == DoubtfulLines.READ ? doubtful : start;
  }

  private Optional<Heading> oneColumn() {
    Outline outline = new Outline(samples.get(0), true);
    return outline.lines().isEmpty()
        ? Optional.empty()
        : Optional.of(heading(samples.get(0), outline, outline.notes()));
  }

  private Heading heading(Sample sample, Outline outline, int index) {
    boolean isHeader =
        format.header() == HeaderMode.TRUE
            || (format.header() == HeaderMode.AUTO && outline.asFirst(index).role() != Role.ROW);
    return new Heading(sample, outline.line(index), isHeader);
  }

  private static boolean isOneValue(Line line, Sample sample) {
    return CellKind.of(String.join(sample.syntax().delimiter(), line.cells())).isValue();
  }

  /** The words that hold another of the usual delimiters, as {@code Leeds;12} does. */
  private static long uncutCells(Heading heading) {
    return Stream.concat(Stream.of(heading.line()), heading.rows().stream())
        .flatMap(line -> line.cells().stream())
        .filter(cell -> CsvFormat.USUAL_DELIMITERS.stream().anyMatch(cell::contains))
        .filter(cell -> CellKind.of(cell) == CellKind.WORD)
        .count();
  }
}
