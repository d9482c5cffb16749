package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/**
 * Whole records as the file has them, the places of their cells, and a cursor over the records. A
 * scanner fills it on one thread, and may then hand it to another.
 */
@Internal
public final class Block {
  static final long QUOTED = 1L << 63;
  static final long ESCAPED = 1L << 31;

  /** What can be wrong with a record's form. */
  public enum Flaw {
    NONE,
    TOO_MANY_CELLS,
    TEXT_AFTER_QUOTE,
    /** A quoted cell ran over a line end, and into a quote that does not end a cell. */
    RUNAWAY_QUOTE
  }

  private byte[] bytes = {};
  private long[] cells = new long[64];
  private int cellsUsed;

  // By record. Starts, lines and first cells have one more entry, for what follows the last record.
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int[] lines = new int[16];
  private int[] firstCells = new int[16];
  private Flaw[] flaws = new Flaw[16];
  private int records;

  private long baseOffset;
  private long baseLine;
  private int current;

  /** Moves to the next record, if there is one. */
  public boolean next() {
    if (current + 1 >= records) {
      return false;
    }
    current++;
    return true;
  }

  /** Moves to the last record before an offset that holds anything, if there is one. */
  public boolean moveToLastFilled(long before) {
    current = records - 1;
    while (current >= 0 && (offset() >= before || isBlank() || isBare())) {
      current--;
    }
    return current >= 0;
  }

  /** Moves back to before the first record. */
  public void rewind() {
    current = -1;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Where the record begins in {@link #bytes}. */
  public int start() {
    return starts[current];
  }

  /** Where the record ends in {@link #bytes}, before its line end. */
  public int end() {
    return ends[current];
  }

  /** Where the record begins in the file's text. */
  public long offset() {
    return baseOffset + starts[current];
  }

  /** Where to go on reading after this record. */
  public long nextOffset() {
    return baseOffset + starts[current + 1];
  }

  /** The count of line ends between the scanner's start and this record. */
  public long linesBefore() {
    return baseLine + lines[current];
  }

  /** As {@link #linesBefore}, for {@link #nextOffset}. */
  public long linesBeforeNext() {
    return baseLine + lines[current + 1];
  }

  public Flaw flaw() {
    return flaws[current];
  }

  public int cellCount() {
    return firstCells[current + 1] - firstCells[current];
  }

  /** Whether the record is an empty line, or one of white space only. */
  public boolean isBlank() {
    int at = start();
    while (at < end() && Character.isWhitespace(bytes[at])) {
      at++;
    }
    return at == end() && cellCount() == 1;
  }

  /** Whether the record is delimiters and nothing else. */
  public boolean isBare() {
    int count = cellCount();
    int empty = 0;
    while (empty < count && isEmpty(empty)) {
      empty++;
    }
    return empty == count && count > 1;
  }

  /** Whether the record is the file's last, and has no line end. */
  public boolean isUnterminated() {
    return end() == starts[current + 1];
  }

  public boolean isEmpty(int index) {
    long cell = cell(index);
    return from(cell) == to(cell) && (cell & QUOTED) == 0;
  }

  /** Drops the records that begin at or after an offset, and tells whether there were any. */
  public boolean endAt(long offset) {
    int before = records;
    while (records > 0 && baseOffset + starts[records - 1] >= offset) {
      records--;
    }
    return records < before;
  }

  /** Refuses text that is not UTF-8, in whichever cell or comment it stands. */
  public void requireUtf8() throws MalformedText {
    int invalid = Utf8.firstInvalid(bytes, 0, starts[records]);
    if (invalid >= 0) {
      int record = 0;
      while (record + 1 < records && starts[record + 1] <= invalid) {
        record++;
      }
      ByteBuffer rest = ByteBuffer.wrap(bytes, invalid, starts[records] - invalid);
      UTF_8.newDecoder().decode(rest, CharBuffer.allocate(rest.remaining()), true);
      throw MalformedText.notUtf8(baseLine + lines[record], rest.get());
    }
  }

  /** The cells of all records, each as a span: see {@link #from} and {@link #to}. */
  public long[] cells() {
    return cells;
  }

  /** Where the record's cells begin in {@link #cells}. */
  public int firstCell() {
    return firstCells[current];
  }

  /** Whether a cell has no quotes and no escapes. */
  public static boolean isVerbatim(long cell) {
    return (cell & (QUOTED | ESCAPED)) == 0;
  }

  long cell(int index) {
    return cells[firstCells[current] + index];
  }

  static long cell(int from, int to) {
    return from | (long) to << 32;
  }

  public static int from(long cell) {
    return (int) cell & Integer.MAX_VALUE;
  }

  public static int to(long cell) {
    return (int) (cell >>> 32) & Integer.MAX_VALUE;
  }

  void reset(long offset, long line) {
    baseOffset = offset;
    baseLine = line;
    records = 0;
    cellsUsed = 0;
    current = -1;
  }

  /** The bytes, with at least this much room and with their content kept. */
  byte[] room(int size) {
    if (bytes.length < size) {
      bytes = Arrays.copyOf(bytes, size);
    }
    return bytes;
  }

  void addCell(int from, int to, long flags) {
    cellRoom(1)[cellsUsed++] = cell(from, to) | flags;
  }

  /** The cells, with room for this many after {@link #cellsUsed}. */
  long[] cellRoom(int count) {
    if (cellsUsed + count > cells.length) {
      cells = Arrays.copyOf(cells, (cellsUsed + count) * 2);
    }
    return cells;
  }

  int cellsUsed() {
    return cellsUsed;
  }

  void useCells(int count) {
    cellsUsed = count;
  }

  /** Keeps at most this many cells of the record in hand, and tells whether there were more. */
  boolean dropCellsPast(int most) {
    boolean more = cellsUsed - firstCells[records] > most;
    if (more) {
      cellsUsed = firstCells[records] + most;
    }
    return more;
  }

  void addRecord(int start, int end, int line, Flaw flaw) {
    if (records + 1 == starts.length) {
      int size = starts.length * 2;
      starts = Arrays.copyOf(starts, size);
      ends = Arrays.copyOf(ends, size);
      lines = Arrays.copyOf(lines, size);
      firstCells = Arrays.copyOf(firstCells, size);
      flaws = Arrays.copyOf(flaws, size);
    }
    starts[records] = start;
    ends[records] = end;
    lines[records] = line;
    flaws[records] = flaw;
    firstCells[++records] = cellsUsed;
  }

  /** Drops the spaces around the unquoted cells, but for a last one that may be escaped. */
  void trimCells() {
    for (int index = 0; index < cellsUsed; index++) {
      long cell = cells[index];
      int from = from(cell);
      int to = to(cell);
      while ((cell & QUOTED) == 0 && from < to && bytes[from] == ' ') {
        from++;
      }
      while (isVerbatim(cell) && from < to && bytes[to - 1] == ' ') {
        to--;
      }
      cells[index] = cell(from, to) | (cell & (QUOTED | ESCAPED));
    }
  }

  /** Ends the block, and forgets the cells of a record that was not whole. */
  void seal(int size, int lineCount) {
    starts[records] = size;
    lines[records] = lineCount;
    cellsUsed = firstCells[records];
  }
}
