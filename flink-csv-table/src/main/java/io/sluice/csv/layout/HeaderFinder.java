package io.sluice.csv.layout;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.layout.FirstLine.Role;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/**
 * Finds a file's header and its delimiter: by the names of the declared columns, and by the {@link
 * HeaderShape} where there are none. The catalog and every scan ask this one class.
 */
@Internal
public final class HeaderFinder {
  /** How many records below the notes may be taken for the header by their names alone. */
  private static final int HEADER_LINES = 20;

  private final FileText file;
  private final CsvFormat format;
  private final List<Sample> samples;

  /** A line that may be the header, and how many of a table's columns it names. */
  private record Match(Heading heading, long named, int columns) {
    static Match of(Heading heading, Set<String> keys) {
      List<String> cells = heading.line().cells();
      // Made-up names such as column3 count too, but never alone: any row has those.
      long named =
          HeaderNames.holdsAny(cells, keys)
              ? HeaderNames.keys(HeaderNames.distinct(cells)).stream()
                  .filter(keys::contains)
                  .count()
              : 0;
      return new Match(heading, named, keys.size());
    }

    boolean namesAny() {
      return named > 0;
    }

    boolean namesMost() {
      return named * 2 > columns;
    }

    boolean namesAll() {
      return named == columns;
    }

    /** A note may list the columns, and gives way to a header below it. */
    boolean mayBeNote() {
      return heading.line().startsWithHash() && !namesAll();
    }

    long rowsAlike() {
      return RowWidths.fitting(heading.rows(), heading.line().cells().size());
    }
  }

  HeaderFinder(FileText file, CsvFormat format, List<Sample> samples) {
    this.file = file;
    this.format = format;
    this.samples = samples;
  }

  /** The likeliest heading with no names to go by; empty for a file with no record. */
  public static Optional<Heading> find(FileText file, CsvFormat format) throws IOException {
    Sample.Choices choices = Sample.take(file, format, false);
    Optional<Heading> heading = new HeaderShape(format, choices.samples()).find();
    MalformedText fault = choices.samples().get(0).fault();
    if (heading.isEmpty() && fault != null) {
      throw fault.in(file, choices.start().line());
    }
    return heading;
  }

  /** The header of a table with these columns; empty if the file has none. */
  Optional<Heading> byNames(List<String> columns) {
    Set<String> keys = HeaderNames.keys(columns);
    List<Match> top = topLines(keys);
    Optional<Match> most =
        top.stream().filter(Match::namesMost).min(Comparator.comparing(Match::mayBeNote));
    // Where titles are in question, the header is the one that the catalog finds with no names.
    boolean prefersShape =
        format.doubtfulLines() != DoubtfulLines.READ
            && most.filter(match -> match.namesAll() && match.heading().isFirst()).isEmpty();
    if (prefersShape || (most.isEmpty() && top.stream().anyMatch(Match::namesAny))) {
      Optional<Match> shaped =
          new HeaderShape(format, samples)
              .find()
              .filter(Heading::isHeader)
              .map(heading -> Match.of(heading, keys))
              .filter(Match::namesAny);
      most = shaped.isPresent() && (shaped.get().namesMost() || most.isEmpty()) ? shaped : most;
    }
    Optional<Match> best = most.or(() -> top.stream().findFirst());
    if (format.header() == HeaderMode.TRUE || best.filter(Match::namesMost).isPresent()) {
      return best.map(Match::heading);
    } else if (best.filter(Match::namesAny).isPresent()) {
      throw namesTooFew(best.get().heading().line(), columns);
    }
    return Optional.empty();
  }

  /** Refuses a header that is a guess, or that would leave more than titles unread above it. */
  void requireNoDoubt(Heading header) {
    Line line = header.line();
    if (format.header() == HeaderMode.AUTO
        && new FirstLine(line, header.rows()).role() == Role.UNSURE) {
      throw new BadRecordException(
          "AMBIGUOUS: %s: the line (%s) may be the header or a row. Set '%s' to true or to false."
              .formatted(
                  file.place(line.number()),
                  HeaderMatch.shown(line.cells()),
                  CsvOptions.HEADER.key()));
    } else if (!header.isFirst()) {
      Outline outline = new Outline(header.sample(), line.cells().size() == 1);
      new Titles(outline)
          .doubtAbove(outline.lines().indexOf(line))
          .ifPresent(
              doubtful -> {
                throw Doubts.about(
                    file,
                    outline.line(doubtful),
                    "may begin a table, or be a title above the header on line " + line.number());
              });
    }
  }

  /** The top lines, each under its best delimiter, as far as the first that names all columns. */
  private List<Match> topLines(Set<String> keys) {
    int limit = HEADER_LINES + samples.stream().mapToInt(Sample::hashLines).max().orElse(0);
    List<Match> matches = new ArrayList<>();
    for (int index = 0; index < limit; index++) {
      Match best = best(index, keys).orElse(null);
      // Of the remarks at the top, only the last can be a header that lacks a column.
      if (best != null
          && (best.namesAll()
              || !best.heading().line().isRemark()
              || index + 1 >= best.heading().sample().hashLines())) {
        matches.add(best);
      }
      if (best == null || best.namesAll()) {
        break;
      }
    }
    return matches;
  }

  private Optional<Match> best(int index, Set<String> keys) {
    return samples.stream()
        .filter(sample -> index < sample.lines().size())
        .map(sample -> Match.of(new Heading(sample, sample.lines().get(index), true), keys))
        .max(
            Comparator.comparingLong(Match::named)
                .thenComparingInt(match -> match.heading().line().cells().size())
                .thenComparingLong(
                    match -> match.namesAny() || index == 0 ? match.rowsAlike() : 0));
  }

  private BadRecordException namesTooFew(Line line, List<String> columns) {
    Set<String> keys = HeaderNames.keys(line.cells());
    List<String> lacking =
        columns.stream().filter(name -> !keys.contains(HeaderNames.key(name))).toList();
    return new BadRecordException(
        ("BAD_HEADER: %s: the line (%s) names some columns, but not: %s. Set '%s' to true if it is"
                + " a header (with '%s' = 'true' the others are NULL), to skip to drop it and go"
                + " by position, or to false if it is a row.")
            .formatted(
                file.place(line.number()),
                HeaderMatch.shown(line.cells()),
                HeaderMatch.shown(lacking),
                CsvOptions.HEADER.key(),
                CsvOptions.ALLOW_MISSING_COLUMNS.key()));
  }
}
