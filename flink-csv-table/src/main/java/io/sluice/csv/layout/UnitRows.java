package io.sluice.csv.layout;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the rows below a header that have words where every later row has values. */
final class UnitRows {
  private static final Pattern UNIT = Pattern.compile("[\\p{L}\\p{Sc}%\u00B0]");

  /** Data loggers add a row or two of descriptions to their units. */
  private static final int MOST_ROWS = 3;

  /** From this many values below it on, one word above them is unlikely to be one of them. */
  private static final int TELLING_VALUES = 3;

  private UnitRows() {}

  /** How many of the first rows hold units. */
  static int count(Line header, List<Line> rows) {
    int wordy = (int) rows.stream().limit(MOST_ROWS).takeWhile(row -> !row.hasValue()).count();
    List<Line> below = rows.subList(wordy, rows.size());
    return (int)
        rows.stream().limit(wordy).takeWhile(row -> holdsUnits(row, header, below)).count();
  }

  private static boolean holdsUnits(Line row, Line header, List<Line> below) {
    int[] words =
        row.indexes()
            .filter(column -> row.kind(column) == CellKind.WORD && !header.text(column).isEmpty())
            .filter(column -> CellKind.onlyValues(CellKind.inColumn(below, column)))
            .toArray();
    int[] units =
        IntStream.of(words).filter(column -> UNIT.matcher(row.text(column)).find()).toArray();
    return (words.length > 0 && words.length == row.filledCount())
        || units.length > 1
        || (units.length == 1 && CellKind.inColumn(below, units[0]).size() >= TELLING_VALUES);
  }
}
