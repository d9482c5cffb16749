package io.sluice.csv.layout;

import java.util.List;

/** How well rows fit a count of cells. */
final class RowWidths {
  private RowWidths() {}

  /** The count of rows that have this many cells, but for the usual spare ones. */
  static long fitting(List<Line> rows, int width) {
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
  static int spareCells(List<Line> rows, int width) {
    int[] spares =
        rows.stream()
            .mapToInt(
                row -> row.filledWidth() > width ? 0 : Math.max(0, row.cells().size() - width))
            .sorted()
            .toArray();
    return spares.length == 0 ? 0 : spares[(spares.length - 1) / 2];
  }
}
