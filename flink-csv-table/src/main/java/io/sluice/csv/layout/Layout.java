package io.sluice.csv.layout;

import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Block;
import org.apache.flink.annotation.Internal;

/**
 * Where a file's data begins, and which cell holds which column.
 *
 * @param dataLine the line at {@code dataOffset}
 * @param columnOfCell for each cell the table's column, or {@link #UNUSED}
 * @param minCells the fewest cells of a whole record; the columns of those left out are NULL
 * @param spareCells the empty cells that may follow, in a file whose lines end in a delimiter
 * @param named whether a header gave the order
 */
@Internal
public record Layout(
    Syntax syntax,
    long dataOffset,
    long dataLine,
    int[] columnOfCell,
    int minCells,
    int spareCells,
    boolean named) {

  public static final int UNUSED = -1;

  public int width() {
    return columnOfCell.length;
  }

  /** Whether the block's record has the right count of cells. */
  public boolean fits(Block block) {
    int count = block.cellCount();
    if (count < minCells || count > width() + spareCells) {
      return false;
    }
    for (int cell = width(); cell < count; cell++) {
      if (!block.isEmpty(cell)) {
        return false;
      }
    }
    return true;
  }
}
