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
    int at = from;
    while (at + Long.BYTES <= to && (Words.get(bytes, at) & Words.HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    return isWellFormed(bytes, at, to - at);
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
