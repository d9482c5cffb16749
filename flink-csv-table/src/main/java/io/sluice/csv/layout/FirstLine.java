package io.sluice.csv.layout;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a header from a row of data, by how it differs from the lines below. */
record FirstLine(Line line, List<Line> below) {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,9}");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\d]");
  private static final int SHORTEST_COUNT = 3;

  enum Role {
    HEADER,
    ROW,
    UNSURE
  }

  Role role() {
    int[] values = columns(column -> line.kind(column).isValue());
    if (columns(column -> line.text(column).equals("\\N")).length > 0) {
      return Role.ROW;
    } else if (values.length == 0) {
      boolean missing = columns(column -> line.kind(column) == CellKind.MISSING).length > 0;
      return (missing || recursBelow()) && !namesValues(column -> true) ? Role.ROW : Role.HEADER;
    }
    int headings = columns(this::isHeading).length;
    boolean countsFromZero = values.length >= SHORTEST_COUNT || values.length == line.filledCount();
    if (countsFromZero && line.cells().size() > 1 && counts(values, 0, line)) {
      // The names that pandas gives. It leaves the cell above its row numbers empty.
      boolean sure =
          values[0] > 0 || (!goesOn(values) && (values.length > 2 || unlikeBelow(values)));
      return sure ? Role.HEADER : Role.UNSURE;
    } else if (values.length >= SHORTEST_COUNT && counts(values, 1, line)) {
      return headings > 0 || unlikeBelow(values)
          ? Role.HEADER
          : goesOn(values) ? Role.ROW : Role.UNSURE;
    }
    long alike = IntStream.of(values).filter(this::isLikeItsColumn).count();
    long years =
        IntStream.of(values)
            .mapToObj(line::text)
            .filter(YEAR.asMatchPredicate())
            .distinct()
            .count();
    if (headings > 0 && alike > 0) {
      // A table's corner has a name even where its other headings are numbers.
      return alike >= headings && !isHeading(0) ? Role.ROW : Role.UNSURE;
    } else if (alike > 0) {
      return years > 1 && counts(values, firstNumber(values, line), line) ? Role.UNSURE : Role.ROW;
    }
    return headings > 0 || values.length > 1 ? Role.HEADER : years > 0 ? Role.UNSURE : Role.ROW;
  }

  /** Whether the line has a word or a date above a column of other values, in these columns. */
  boolean namesValues(IntPredicate columns) {
    return line.indexes()
        .filter(columns)
        .anyMatch(
            column ->
                line.kind(column) == CellKind.WORD
                    ? usualBelow(column).isValue()
                    : isHeading(column));
  }

  /** Whether it is empty above values, and a word of it comes again in a row that differs. */
  private boolean recursBelow() {
    return line.indexes()
            .anyMatch(column -> line.text(column).isEmpty() && usualBelow(column).isValue())
        && below.stream()
            .filter(row -> !row.cells().equals(line.cells()))
            .anyMatch(
                row ->
                    line.indexes()
                        .anyMatch(
                            column ->
                                !line.text(column).isEmpty()
                                    && line.text(column).equals(row.text(column))));
  }

  private boolean isHeading(int column) {
    CellKind kind = line.kind(column);
    if (kind == CellKind.WORD) {
      return NAME.matcher(line.text(column)).find()
          && CellKind.onlyValues(CellKind.inColumn(below, column));
    } else if (kind == CellKind.DATE || kind == CellKind.TIME) {
      List<CellKind> kinds = CellKind.inColumn(below, column);
      return !kinds.isEmpty() && !kinds.contains(kind);
    }
    return false;
  }

  /** A year is like its column only above other years, since years often are names. */
  private boolean isLikeItsColumn(int column) {
    if (YEAR.matcher(line.text(column)).matches()) {
      return share(column, YEAR) * 2 > CellKind.inColumn(below, column).size();
    }
    List<CellKind> kinds = CellKind.inColumn(below, column);
    return kinds.isEmpty() || kinds.contains(line.kind(column));
  }

  private boolean unlikeBelow(int[] columns) {
    return !below.isEmpty()
        && IntStream.of(columns)
            .anyMatch(
                column -> share(column, WHOLE) == 0 && !CellKind.inColumn(below, column).isEmpty())
        && !countsDown(columns[0]);
  }

  /** Whether the count goes on in the next line, or down the first column, as it would in rows. */
  private boolean goesOn(int[] columns) {
    return below.isEmpty()
        || counts(columns, firstNumber(columns, line) + columns.length, below.get(0))
        || countsDown(columns[0]);
  }

  private boolean countsDown(int column) {
    long first = firstNumber(new int[] {column}, line);
    return IntStream.range(0, below.size())
        .allMatch(row -> below.get(row).text(column).equals(Long.toString(first + row + 1)));
  }

  private static boolean counts(int[] columns, long first, Line line) {
    return IntStream.range(0, columns.length)
        .allMatch(
            i ->
                columns[i] == columns[0] + i
                    && line.text(columns[i]).equals(Long.toString(first + i)));
  }

  private static long firstNumber(int[] columns, Line line) {
    String text = line.text(columns[0]);
    return WHOLE.matcher(text).matches() ? Long.parseLong(text) : -1;
  }

  private long share(int column, Pattern pattern) {
    return below.stream().filter(row -> pattern.matcher(row.text(column)).matches()).count();
  }

  private CellKind usualBelow(int column) {
    return CellKind.usual(CellKind.inColumn(below, column));
  }

  private int[] columns(IntPredicate test) {
    return line.indexes().filter(test).toArray();
  }
}
