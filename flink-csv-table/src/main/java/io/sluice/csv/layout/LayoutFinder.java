package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import io.sluice.core.text.MissingWords;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Line.Place;
import io.sluice.csv.layout.Line.Spacing;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
  private final List<String> expectedNames;

  /**
   * A way to read cells by position.
   *
   * @param start where the text goes on after any notes
   */
  private record Positions(Sample sample, Place start, int[] columns, List<Line> rows) {}

  private LayoutFinder(FileText file, CsvFormat format, RowType table, Set<Integer> inFolders) {
    this.file = file;
    this.format = format;
    this.table = table;
    this.inFolders = inFolders;
    int[] others = allColumns().filter(column -> !inFolders.contains(column)).toArray();
    expected = others.length > 0 ? others : allColumns().toArray();
    expectedNames = Arrays.stream(expected).mapToObj(table.getFieldNames()::get).toList();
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
    if (format.header() == HeaderMode.AUTO || format.header() == HeaderMode.TRUE) {
      HeaderFinder finder = new HeaderFinder(file, format, choices.samples());
      Optional<Heading> header = finder.byNames(expectedNames);
      if (header.isPresent()) {
        if (format.doubtfulLines() == DoubtfulLines.FAIL) {
          finder.requireNoDoubt(header.get());
        }
        return byName(header.get());
      }
    }
    return byPosition(choices);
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
    List<Line> rows = heading.rows();
    int units = format.doubtfulLines() == DoubtfulLines.READ ? 0 : UnitRows.count(line, rows);
    if (units > 0 && format.doubtfulLines() == DoubtfulLines.FAIL) {
      throw Doubts.about(
          file, rows.get(0), "has words above columns of values, as a row of units has");
    }
    Place data = units > 0 ? rows.get(units - 1).end() : line.end();
    // A header that ends in a delimiter does not oblige the rows to.
    int minCells = format.allowShortRows() ? 1 : Math.max(1, line.filledWidth());
    int spare = RowWidths.spareCells(rows, columnOfCell.length);
    Syntax syntax = syntax(heading.sample(), line, rows, columnOfCell);
    return new Layout(syntax, data.offset(), data.line(), columnOfCell, minCells, spare, true);
  }

  private Layout byPosition(Sample.Choices choices) {
    List<Positions> ways = new ArrayList<>();
    for (Sample sample : choices.samples()) {
      boolean occurs = sample.lines().stream().anyMatch(line -> line.cells().size() > 1);
      if (occurs || ways.isEmpty()) {
        Place start = belowNotes(sample, choices.start());
        List<Line> rows =
            sample.rowsFrom(start).stream()
                .skip(format.header() == HeaderMode.SKIP ? 1 : 0)
                .toList();
        ways.add(new Positions(sample, start, expected, rows));
        if (expected.length < table.getFieldCount()) {
          ways.add(new Positions(sample, start, allColumns().toArray(), rows));
        }
      }
    }
    Positions way = choose(ways);
    Line dropped = format.header() == HeaderMode.SKIP ? dropped(way, choices.start()) : null;
    Place data = dropped == null ? way.start() : dropped.end();
    int width = way.columns().length;
    // Where no row has a second cell, the delimiter is more likely wrong than every row short.
    boolean allowsShort =
        format.allowShortRows() && way.rows().stream().anyMatch(row -> row.cells().size() > 1);
    int spare = RowWidths.spareCells(way.rows(), width);
    Syntax syntax = syntax(way.sample(), dropped, way.rows(), way.columns());
    return new Layout(
        syntax, data.offset(), data.line(), way.columns(), allowsShort ? 1 : width, spare, false);
  }

  private Place belowNotes(Sample sample, Place start) {
    if (sample.hashLines() == 0) {
      return start;
    }
    Outline outline = new Outline(sample, expected.length == 1);
    List<Line> notes = outline.lines().subList(0, outline.notes());
    boolean mayBeRows = notes.stream().allMatch(note -> note.cells().size() == expected.length);
    return notes.isEmpty() || (mayBeRows && !findsHabitsWithoutHeader())
        ? start
        : notes.get(notes.size() - 1).end();
  }

  /** The line that {@code skip} drops. Below a comment or a blank line it must be no row. */
  private @Nullable Line dropped(Positions way, Place top) {
    return way.sample().lines().stream()
        .filter(line -> line.end().offset() > way.start().offset())
        .findFirst()
        .filter(
            first ->
                first.number() == top.line()
                    || HeaderNames.holdsAny(first.cells(), HeaderNames.keys(expectedNames))
                    || isNoRow(first, way))
        .orElse(null);
  }

  /** A declared table that is said to have no header may be reading what its sink wrote. */
  private boolean findsHabitsWithoutHeader() {
    return format.header() == HeaderMode.AUTO || format.doubtfulLines() != DoubtfulLines.READ;
  }

  /** Trims the cells of a file that has a space after every delimiter. */
  private Syntax syntax(Sample sample, @Nullable Line header, List<Line> rows, int[] columnOfCell) {
    long spaced = Outline.count(rows, Spacing.ALL);
    long tight = Outline.count(rows, Spacing.NOT_ALL);
    boolean trims;
    if (format.trimSpaces() != null) {
      trims = format.trimSpaces();
    } else if (header != null && header.spacing() == Spacing.ALL) {
      trims = spaced >= tight;
    } else {
      // Under a header with no spaces they may be text, unless numbers and dates have them too.
      boolean mayBeText =
          header == null ? !findsHabitsWithoutHeader() : header.spacing() == Spacing.NOT_ALL;
      trims = spaced > 0 && tight == 0 && (!mayBeText || padsValues(rows, columnOfCell));
    }
    return trims ? sample.syntax().withSpacesTrimmed() : sample.syntax();
  }

  private boolean padsValues(List<Line> rows, int[] columnOfCell) {
    return IntStream.range(1, columnOfCell.length)
        .filter(
            cell ->
                columnOfCell[cell] != Layout.UNUSED && isTyped(table.getTypeAt(columnOfCell[cell])))
        .anyMatch(
            cell ->
                rows.stream()
                    .anyMatch(
                        row -> !row.text(cell).isEmpty() && row.cells().get(cell).startsWith(" ")));
  }

  private Positions choose(List<Positions> ways) {
    List<Positions> best = best(ways, way -> RowWidths.fitting(way.rows(), way.columns().length));
    if (RowWidths.fitting(best.get(0).rows(), best.get(0).columns().length) == 0) {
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
    if (MissingWords.matches(text, 0, text.length)) {
      return true;
    } else if (type.is(LogicalTypeFamily.NUMERIC)) {
      return CellKind.of(cell) == CellKind.NUMBER;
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

  private IntStream allColumns() {
    return IntStream.range(0, table.getFieldCount());
  }
}
