package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.layout.DateSpelling;
import io.sluice.csv.layout.HeaderNames;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.layout.Sample;
import io.sluice.csv.layout.Sample.Line;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A file's column names, found with no declared table to go by.
 *
 * @param named false where the file has no header, and the names are made up
 */
record FoundHeader(String delimiter, List<String> names, boolean named) {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern WORD_VALUE = Pattern.compile("(?i)true|false|na|n/a|nan|null");

  /** Empty for a file with no record. */
  static Optional<FoundHeader> of(FileText file, CsvFormat format) throws IOException {
    List<Sample> samples = Sample.take(file, format, false).samples();
    Optional<Candidate> best =
        samples.stream()
            .flatMap(sample -> candidate(sample, format.header()).stream())
            .max(
                Comparator.comparingLong(Candidate::linesAlike)
                    .thenComparingInt(found -> found.header().names().size()));
    if (best.isPresent()) {
      return best.map(Candidate::header);
    }
    Sample sample = samples.get(0);
    List<Line> lines = sample.dataFrom(0);
    return lines.stream().findFirst().map(first -> header(sample, lines, 0, format.header()));
  }

  /**
   * @param linesAlike how many of the first lines have the header's count of cells
   */
  private record Candidate(FoundHeader header, long linesAlike) {}

  /** The header under one delimiter, if that cuts most lines into one count of several cells. */
  private static Optional<Candidate> candidate(Sample sample, HeaderMode mode) {
    List<Line> lines = sample.dataFrom(0);
    Map<Integer, Long> widths =
        lines.stream()
            .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
    Map.Entry<Integer, Long> usual =
        widths.entrySet().stream()
            .filter(width -> width.getKey() > 1)
            .max(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .orElse(null);
    if (usual == null) {
      return Optional.empty();
    }
    boolean positional = mode == HeaderMode.FALSE || mode == HeaderMode.SKIP;
    int index = positional ? 0 : headerIndex(lines, usual.getKey());
    if (index < 0 || (index > 0 && !standsBelowTitles(lines, index))) {
      return Optional.empty();
    }
    FoundHeader header = header(sample, lines, index, mode);
    return header.names().size() > 1
        ? Optional.of(new Candidate(header, usual.getValue()))
        : Optional.empty();
  }

  /** Passes over titles, which spreadsheets fill up with empty cells. */
  private static int headerIndex(List<Line> lines, int usualCells) {
    int width =
        lines.stream()
            .filter(line -> line.cells().size() == usualCells)
            .mapToInt(Line::filledWidth)
            .max()
            .orElse(0);
    int first = -1;
    for (int index = 0; index < Math.min(lines.size(), Sample.HEADER_LINES); index++) {
      Line line = lines.get(index);
      boolean full = line.filledWidth() >= width;
      boolean allNames = line.cells().stream().noneMatch(FoundHeader::isValue);
      if (full && allNames && (first < 0 || hasValuesBelow(lines, index))) {
        return index;
      }
      boolean mostlyNamed =
          line.cells().size() >= width && allNames && line.filledWidth() * 2 > width;
      first = first < 0 && (full || mostlyNamed) ? index : first;
      // Two cells may be a title's label and its value. More than that are the table.
      if (full && width > 2) {
        break;
      }
    }
    return first;
  }

  /** Whether to trust a header below other lines, or to take them all as a single column. */
  private static boolean standsBelowTitles(List<Line> lines, int index) {
    Line line = lines.get(index);
    Line above = lines.get(index - 1);
    int cells = line.cells().size();
    boolean setApart = above.end().line() < line.number() || above.cells().size() > 1;
    boolean rowsAlike =
        lines.stream().skip(index).filter(row -> row.cells().size() >= cells).count() * 2
            > lines.size() - index;
    return rowsAlike
        && !isRow(lines, index)
        && (setApart || cells > 2 || hasValuesBelow(lines, index));
  }

  private static FoundHeader header(Sample sample, List<Line> lines, int index, HeaderMode mode) {
    boolean named = mode == HeaderMode.TRUE || (mode == HeaderMode.AUTO && !isRow(lines, index));
    List<String> cells = lines.get(index).cells();
    int filled = lines.stream().skip(index).mapToInt(Line::filledWidth).max().orElse(0);
    int width = named || cells.size() > filled + 1 ? Math.min(cells.size(), filled) : cells.size();
    List<String> names = HeaderNames.distinct(named ? cells : Collections.nCopies(width, ""));
    return new FoundHeader(sample.syntax().delimiter(), names.subList(0, width), named);
  }

  /** Whether a line has a value, and has one wherever the next line does. */
  private static boolean isRow(List<Line> lines, int index) {
    List<String> cells = lines.get(index).cells();
    List<String> next = index + 1 < lines.size() ? lines.get(index + 1).cells() : List.of();
    return cells.stream().anyMatch(FoundHeader::isValue)
        && IntStream.range(0, Math.min(cells.size(), next.size()))
            .filter(i -> isValue(next.get(i)) && !WORD_VALUE.matcher(next.get(i)).matches())
            .allMatch(
                i ->
                    cells.get(i).isBlank()
                        || isValue(cells.get(i))
                        || YEAR.matcher(cells.get(i)).matches());
  }

  private static boolean hasValuesBelow(List<Line> lines, int index) {
    return lines.stream()
        .skip(index + 1L)
        .flatMap(line -> line.cells().stream())
        .anyMatch(FoundHeader::isValue);
  }

  /** Whether a cell is unlike a column's name. Years often are names. */
  private static boolean isValue(String cell) {
    String stripped = cell.strip();
    byte[] text = stripped.getBytes(UTF_8);
    return text.length > 0
        && !YEAR.matcher(stripped).matches()
        && (new NumberSpelling().isNumber(text, 0, text.length)
            || new DateSpelling().scanDate(text, 0, text.length)
            || WORD_VALUE.matcher(stripped).matches());
  }
}
