package io.sluice.core.text;

import static org.apache.flink.shaded.guava33.com.google.common.base.Utf8.isWellFormed;

import io.sluice.core.row.Words;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinaryStringData;

/** A window on the UTF-8 bytes of a string, without a copy where they lie in one array. */
@Internal
public final class Utf8 {
  private byte[] bytes = {};
  private int from;
  private int length;

  public static boolean isValid(byte[] bytes, int from, int to) {
    return firstInvalid(bytes, from, to) < 0;
  }

  /**
   * Where the first stretch without ASCII begins that is not UTF-8, or -1. The library goes byte by
   * byte, so it is given only those stretches.
   */
  public static int firstInvalid(byte[] bytes, int from, int to) {
    for (int at = endOfAscii(bytes, from, to); at < to; ) {
      int end = endOfRun(bytes, at, to, -1);
      if (!isWellFormed(bytes, at, end - at)) {
        return at;
      }
      at = endOfAscii(bytes, end, to);
    }
    return -1;
  }

  private static int endOfAscii(byte[] bytes, int from, int to) {
    int at = from;
    for (; at + 4 * Long.BYTES <= to; at += 4 * Long.BYTES) {
      long all =
          Words.get(bytes, at)
              | Words.get(bytes, at + 8)
              | Words.get(bytes, at + 16)
              | Words.get(bytes, at + 24);
      if ((all & Words.HIGH_BITS) != 0) {
        break;
      }
    }
    return endOfRun(bytes, at, to, 0);
  }

  /** Passes the bytes whose high bits are as in a word of all zeros, or of all ones. */
  private static int endOfRun(byte[] bytes, int from, int to, long alike) {
    for (int at = from; at < to; at += Long.BYTES) {
      long others = (Words.getFrom(bytes, at) ^ alike) & Words.HIGH_BITS;
      if (others != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(others) >>> 3));
      }
    }
    return to;
  }

  /** Shows a row's field. That of a binary row needs no object, which {@code getString} makes. */
  public Utf8 show(RowData row, int field) {
    if (!(row instanceof BinaryRowData binary)
        || binary.getSegments().length > 1
        || binary.getSegments()[0].isOffHeap()) {
      return show(row.getString(field));
    }
    byte[] array = binary.getSegments()[0].getArray();
    // Storing a reference costs a barrier of the garbage collector.
    if (bytes != array) {
      bytes = array;
    }
    int slotAt = BinaryRowData.calculateBitSetWidthInBytes(binary.getArity()) + (field << 3);
    long slot = Words.get(array, binary.getOffset() + slotAt);
    // Up to seven bytes lie in the slot itself, whose highest bit is then set.
    int inSlot = (int) (slot >> 63);
    from = binary.getOffset() + ((slotAt & inSlot) | ((int) (slot >>> 32) & ~inSlot));
    length = ((int) (slot >>> 56) & 0x7F & inSlot) | ((int) slot & ~inSlot);
    return this;
  }

  public Utf8 show(StringData text) {
    BinaryStringData binary = (BinaryStringData) text;
    binary.ensureMaterialized();
    MemorySegment[] segments = binary.getSegments();
    length = binary.getSizeInBytes();
    if (segments.length == 1 && !segments[0].isOffHeap()) {
      bytes = segments[0].getArray();
      from = binary.getOffset();
    } else {
      bytes = binary.toBytes();
      from = 0;
    }
    return this;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int from() {
    return from;
  }

  public int length() {
    return length;
  }
}
