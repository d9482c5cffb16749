package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Sample.Line;
import io.sluice.csv.layout.Sample.Place;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Settles a file's layout from its first records and the declared columns, whatever is read. */
@Internal
public final class LayoutFinder {
  private final FileText file;
  private final CsvFormat format;
  private final RowType table;
  private final Set<Integer> inFolders;
  private final int[] expected;
  private final Set<String> expectedKeys;

  /** A record that may be the header, and how many columns it names. */
  private record Heading(Sample sample, int index, long named) {
    Line line() {
      return sample.lines().get(index);
    }

    long rowsAlike() {
      return rowsOfWidth(sample.dataFrom(index + 1), line().cells().size());
    }
  }

  /** A way to read cells by position. */
  private record Positions(Sample sample, int[] columns, List<Line> rows) {}

  private LayoutFinder(FileText file, CsvFormat format, RowType table, Set<Integer> inFolders) {
    this.file = file;
    this.format = format;
    this.table = table;
    this.inFolders = inFolders;
    int[] others = allColumns().filter(column -> !inFolders.contains(column)).toArray();
    expected = others.length > 0 ? others : allColumns().toArray();
    List<String> names = table.getFieldNames();
    expectedKeys =
        Arrays.stream(expected)
            .mapToObj(names::get)
            .map(HeaderNames::key)
            .collect(Collectors.toSet());
  }

  /**
   * @param inFolders the columns that the file need not hold, since its folders name their values
   */
  public static Layout find(FileText file, CsvFormat format, RowType table, Set<Integer> inFolders)
      throws IOException {
    return new LayoutFinder(file, format, table, inFolders).find();
  }

  private Layout find() throws IOException {
    Sample.Choices choices = Sample.take(file, format, expected.length == 1);
    List<Sample> samples = choices.samples();
    HeaderMode mode = format.header();
    if (mode == HeaderMode.AUTO || mode == HeaderMode.TRUE) {
      for (int index = 0; index < Sample.HEADER_LINES; index++) {
        Heading heading = bestHeading(samples, index);
        if (heading != null && heading.named() * 2 > expectedKeys.size()) {
          return byName(heading);
        }
      }
      Heading first = bestHeading(samples, 0);
      if (first != null && mode == HeaderMode.TRUE) {
        return byName(first);
      } else if (first != null && first.named() > 0) {
        throw doubtfulHeader(first);
      }
    }
    return byPosition(choices);
  }

  private @Nullable Heading bestHeading(List<Sample> samples, int index) {
    return samples.stream()
        .filter(sample -> index < sample.lines().size())
        .map(sample -> new Heading(sample, index, named(sample.lines().get(index))))
        .max(
            Comparator.comparingLong(Heading::named)
                .thenComparingInt(heading -> heading.line().cells().size())
                .thenComparingLong(Heading::rowsAlike))
        .orElse(null);
  }

  private long named(Line line) {
    // Made-up names such as column3 count too, but never alone: any row has those.
    return named(line.cells()) == 0 ? 0 : named(HeaderNames.distinct(line.cells()));
  }

  private long named(List<String> names) {
    return names.stream().map(HeaderNames::key).filter(expectedKeys::contains).distinct().count();
  }

  private Layout byName(Heading heading) {
    Line line = heading.line();
    if (line.cells().size() >= CsvFormat.MAX_CELLS) {
      throw new BadRecordException(
          "BAD_HEADER: %s: a file must have fewer than %d columns."
              .formatted(file.place(line.number()), CsvFormat.MAX_CELLS));
    }
    int[] columnOfCell =
        new HeaderMatch(line.cells(), file.place(line.number()))
            .assign(
                table.getFieldNames(),
                column -> format.allowMissingColumns() || inFolders.contains(column));
    // A header that ends in a delimiter does not oblige the rows to.
    int minCells = columnOfCell.length;
    while (minCells > line.filledWidth() && columnOfCell[minCells - 1] == Layout.UNUSED) {
      minCells--;
    }
    int spare = spareCells(heading.sample().dataFrom(heading.index() + 1), columnOfCell.length);
    Place data = line.end();
    return new Layout(
        heading.sample().syntax(), data.offset(), data.line(), columnOfCell, minCells, spare, true);
  }

  private Layout byPosition(Sample.Choices choices) {
    Place data = choices.start();
    List<Positions> ways = new ArrayList<>();
    for (Sample sample : choices.samples()) {
      List<Line> rows = sample.dataFrom(format.header() == HeaderMode.SKIP ? 1 : 0);
      boolean occurs = sample.lines().stream().anyMatch(line -> line.cells().size() > 1);
      if (occurs || ways.isEmpty()) {
        ways.add(new Positions(sample, expected, rows));
        if (expected.length < table.getFieldCount()) {
          ways.add(new Positions(sample, allColumns().toArray(), rows));
        }
      }
    }
    Positions way = choose(ways);
    if (format.header() == HeaderMode.SKIP && !way.sample().lines().isEmpty()) {
      Line first = way.sample().lines().get(0);
      // Below a comment or a blank line, the first record is dropped only if it is no row.
      if (first.number() == data.line() || named(first) > 0 || isNoRow(first, way)) {
        data = first.end();
      }
    }
    int width = way.columns().length;
    int spare = spareCells(way.rows(), width);
    return new Layout(
        way.sample().syntax(), data.offset(), data.line(), way.columns(), width, spare, false);
  }

  private Positions choose(List<Positions> ways) {
    List<Positions> best = best(ways, way -> rowsOfWidth(way.rows(), way.columns().length));
    if (rowsOfWidth(best.get(0).rows(), best.get(0).columns().length) == 0) {
      // None fits. The widest gives the truest count of cells for the error.
      return best(ways, way -> way.rows().stream().mapToLong(Line::filledWidth).sum()).get(0);
    }
    best =
        best(
            best,
            way ->
                way.rows().stream()
                    .filter(row -> row.cells().size() == way.columns().length)
                    .count());
    best = best(best, way -> -way.rows().stream().mapToLong(row -> badCells(row, way)).sum());
    if (table.getChildren().stream().anyMatch(CsvFormat::isNested)) {
      best = best(best, way -> delimiter(way).equals(format.spelling().elementDelimiter()) ? 0 : 1);
    }
    if (best.stream().map(LayoutFinder::delimiter).distinct().count() > 1) {
      throw new BadRecordException(
          "AMBIGUOUS: %s has no header, and its lines fit the table with each of the delimiters %s. Set '%s'."
              .formatted(
                  file,
                  best.stream()
                      .map(way -> "'" + delimiter(way) + "'")
                      .collect(Collectors.joining(" and ")),
                  CsvOptions.FIELD_DELIMITER.key()));
    }
    return best.get(0);
  }

  private static List<Positions> best(List<Positions> ways, ToLongFunction<Positions> score) {
    if (ways.size() == 1) {
      return ways;
    }
    return ways.stream()
        .collect(Collectors.groupingBy(score::applyAsLong, TreeMap::new, Collectors.toList()))
        .lastEntry()
        .getValue();
  }

  private boolean isNoRow(Line line, Positions way) {
    long typed =
        Arrays.stream(way.columns())
            .mapToObj(table::getTypeAt)
            .filter(LayoutFinder::isTyped)
            .count();
    return typed > 0 && badCells(line, way) == typed;
  }

  /** The count of cells that cannot be their column's value, in any spelling. */
  private long badCells(Line line, Positions way) {
    return IntStream.range(0, Math.min(way.columns().length, line.cells().size()))
        .filter(cell -> !mayBe(table.getTypeAt(way.columns()[cell]), line.cells().get(cell)))
        .count();
  }

  private boolean mayBe(LogicalType type, String cell) {
    if (!isTyped(type) || cell.isBlank() || cell.equals(format.spelling().nullLiteral())) {
      return true;
    }
    byte[] text = cell.strip().getBytes(UTF_8);
    if (type.is(LogicalTypeFamily.NUMERIC)) {
      return new NumberSpelling().isNumber(text, 0, text.length);
    } else if (type.is(LogicalTypeFamily.DATETIME)) {
      return cell.chars().anyMatch(Character::isDigit)
          && CsvFormat.USUAL_DELIMITERS.stream().noneMatch(cell::contains);
    }
    TextParser parser = new TextParser(Target.detached("", type), format.spelling().time());
    return parser.tryParse(text, 0, text.length) == null;
  }

  private static boolean isTyped(LogicalType type) {
    return type.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.DATETIME)
        || type.is(LogicalTypeRoot.BOOLEAN);
  }

  private static String delimiter(Positions way) {
    return way.sample().syntax().delimiter();
  }

  private static long rowsOfWidth(List<Line> rows, int width) {
    int most = width + spareCells(rows, width);
    return rows.stream()
        .filter(row -> row.filledWidth() <= width)
        .filter(row -> row.cells().size() >= width && row.cells().size() <= most)
        .count();
  }

  /**
   * The surplus empty cells that most rows end in. In any other file one such cell is a sign of a
   * stray delimiter, which has shifted the cells after it.
   */
  private static int spareCells(List<Line> rows, int width) {
    int[] spares =
        rows.stream()
            .mapToInt(
                row -> row.filledWidth() > width ? 0 : Math.max(0, row.cells().size() - width))
            .sorted()
            .toArray();
    return spares.length == 0 ? 0 : spares[(spares.length - 1) / 2];
  }

  private IntStream allColumns() {
    return IntStream.range(0, table.getFieldCount());
  }

  private BadRecordException doubtfulHeader(Heading heading) {
    Line line = heading.line();
    Set<String> keys = line.cells().stream().map(HeaderNames::key).collect(Collectors.toSet());
    List<String> lacking =
        table.getFieldNames().stream()
            .filter(name -> !keys.contains(HeaderNames.key(name)))
            .toList();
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
