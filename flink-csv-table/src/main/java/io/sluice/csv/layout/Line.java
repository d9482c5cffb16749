package io.sluice.csv.layout;

import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A record as text, for a look at a file's layout.
 *
 * @param nulls the cells that are NULL by their form
 * @param number the line on which the record begins
 * @param end where what follows the record begins
 */
record Line(List<String> cells, BitSet nulls, Spacing spacing, long number, Place end) {
  private static final Pattern REMARK = Pattern.compile("(?s)#([#\\s].*)?");
  private static final int MOST_CELL_BYTES = 4 << 10;

  /** The start of a line. */
  record Place(long offset, long line) {}

  /** Whether the unquoted cells after a delimiter begin with a space. */
  enum Spacing {
    ALL,
    NOT_ALL,
    NO_SUCH_CELL
  }

  /**
   * The block's current record.
   *
   * @param firstLine the line at which the block's scanner began
   */
  static Line of(Block block, Cell cell, long firstLine) {
    List<String> cells = new ArrayList<>(block.cellCount());
    BitSet nulls = new BitSet();
    Spacing spacing = Spacing.NO_SUCH_CELL;
    for (int i = 0; i < block.cellCount(); i++) {
      String text = cell.text(block, i, MOST_CELL_BYTES);
      cells.add(text);
      nulls.set(i, cell.isNull());
      if (i > 0 && !cell.isQuoted() && !text.isEmpty() && spacing != Spacing.NOT_ALL) {
        spacing = text.charAt(0) == ' ' ? Spacing.ALL : Spacing.NOT_ALL;
      }
    }
    Place end = new Place(block.nextOffset(), firstLine + block.linesBeforeNext());
    return new Line(cells, nulls, spacing, firstLine + block.linesBefore(), end);
  }

  /** The count of cells up to the last one that is not blank. */
  int filledWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  /** The count of cells that are not blank. */
  int filledCount() {
    return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** A cell without its padding. Past the line's end it is empty. */
  String text(int index) {
    return index < cells.size() ? cells.get(index).strip() : "";
  }

  CellKind kind(int index) {
    return nulls.get(index) && !text(index).isEmpty() ? CellKind.MISSING : CellKind.of(text(index));
  }

  IntStream indexes() {
    return IntStream.range(0, cells.size());
  }

  boolean hasValue() {
    return indexes().anyMatch(index -> kind(index).isValue());
  }

  /** Whether it begins as a note does, and not as {@code #id}, {@code #,name} or a colour. */
  boolean isRemark() {
    return REMARK.matcher(cells.get(0)).matches()
        && (cells.get(0).length() > 1 || filledCount() == 1);
  }

  boolean startsWithHash() {
    return cells.get(0).startsWith("#");
  }
}
