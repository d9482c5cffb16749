package io.sluice.core.row;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Gathers the elements of a binary array, whose layout depends on a count known only at its end.
 */
final class ArrayBuilder {
  /** An empty JSON object takes three bytes, and as a wide ROW thousands, so this needs a bound. */
  static final int MAX_BYTES = 32 << 20;

  private final RowBuilder element;
  private final Storage storage;
  private final int width;
  private final BitSet nulls = new BitSet();
  private long[] slots = new long[8];
  private byte[] data = new byte[64];
  private int dataSize;
  private int count;
  private boolean overflowed;

  ArrayBuilder(LogicalType elementType) {
    element = new RowBuilder(List.of(elementType));
    storage = Storage.of(elementType);
    width =
        elementType.is(LogicalTypeRoot.NULL)
            ? Long.BYTES
            : BinaryArrayData.calculateFixLengthPartSize(elementType);
  }

  /** The row of one field in which each element is made. */
  RowBuilder element() {
    return element;
  }

  void begin() {
    count = 0;
    overflowed = false;
    // Offset 0 is left out, so that a slot that points somewhere is never zero.
    dataSize = Long.BYTES;
    nulls.clear();
    element.begin();
  }

  /** Takes the element, readies the next, and returns its index. */
  int add() {
    long slot = element.slot(0);
    int extent = storage.extent(slot);
    overflowed |= (long) dataSize + extent + (long) count * Long.BYTES > MAX_BYTES;
    if (overflowed) {
      element.begin();
      return count;
    }
    if (extent > 0) {
      int end = dataSize + extent;
      if (end > data.length) {
        data = Arrays.copyOf(data, Math.max(end, Math.min(data.length * 2, MAX_BYTES)));
      }
      System.arraycopy(element.bytes(), Storage.offset(slot), data, dataSize, extent);
      slot = Storage.pointTo(dataSize, slot);
      dataSize = end;
    }
    if (count == slots.length) {
      slots = Arrays.copyOf(slots, count * 2);
    }
    if (element.isNull(0)) {
      nulls.set(count);
    }
    slots[count] = slot;
    element.begin();
    return count++;
  }

  /** Whether the elements came to more than {@link #MAX_BYTES}, and were not all kept. */
  boolean overflowed() {
    return overflowed;
  }

  /** Keeps only the elements with these indexes, in this order. */
  void select(int[] indexes) {
    long[] oldSlots = Arrays.copyOf(slots, count);
    BitSet oldNulls = nulls.get(0, count);
    nulls.clear();
    count = indexes.length;
    dataSize = Long.BYTES;
    for (int i = 0; i < count; i++) {
      slots[i] = oldSlots[indexes[i]];
      nulls.set(i, oldNulls.get(indexes[i]));
      dataSize += storage.extent(slots[i]);
    }
  }

  int size() {
    return fixedSize() + dataSize - Long.BYTES;
  }

  void writeTo(byte[] target, int start) {
    int next = fixedSize();
    Arrays.fill(target, start, start + next, (byte) 0);
    putLow(target, start, count, Integer.BYTES);
    for (int i = nulls.nextSetBit(0); i >= 0; i = nulls.nextSetBit(i + 1)) {
      target[start + Integer.BYTES + (i >>> 3)] |= (byte) (1 << (i & 7));
    }
    int firstSlot = start + BinaryArrayData.calculateHeaderInBytes(count);
    for (int i = 0; i < count; i++) {
      long slot = slots[i];
      int extent = storage.extent(slot);
      if (extent > 0) {
        System.arraycopy(data, Storage.offset(slot), target, start + next, extent);
        slot = Storage.pointTo(next, slot);
        next += extent;
      }
      putLow(target, firstSlot + i * width, slot, width);
    }
  }

  /** Writes the lowest bytes of a word. */
  static void putLow(byte[] target, int at, long word, int width) {
    if (width == Long.BYTES) {
      Words.put(target, at, word);
      return;
    }
    for (int i = 0; i < width; i++) {
      target[at + i] = (byte) (word >>> (i << 3));
    }
  }

  private int fixedSize() {
    return Words.roundUp(BinaryArrayData.calculateHeaderInBytes(count) + width * count);
  }
}
