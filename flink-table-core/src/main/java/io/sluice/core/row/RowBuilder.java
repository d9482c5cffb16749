package io.sluice.core.row;

import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * One binary row, filled in any order. Flink hashes and compares binary rows by their bytes, so
 * equal values must give equal bytes: {@link #finish} puts what was filled out of order in order.
 */
final class RowBuilder {
  private static final int BULK_COPY_BYTES = 128;

  private final Storage[] storage;
  private final byte[] allNull;
  private final int firstSlot;
  private final BinaryRowData row;
  private byte[] bytes;
  private byte[] spare = {};
  private MemorySegment segment;
  private int size;
  private int lastStored;
  private boolean disordered;

  RowBuilder(List<LogicalType> types) {
    storage = types.stream().map(Storage::of).toArray(Storage[]::new);
    firstSlot = BinaryRowData.calculateBitSetWidthInBytes(storage.length);
    allNull = new byte[firstSlot + Long.BYTES * storage.length];
    for (int field = 0; field < storage.length; field++) {
      allNull[nullByte(field)] |= nullBit(field);
    }
    row = new BinaryRowData(storage.length);
    bytes = new byte[allNull.length + 64];
    segment = MemorySegmentFactory.wrap(bytes);
    row.pointTo(segment, 0, 0);
    begin();
  }

  /** Starts an INSERT row of NULLs. */
  void begin() {
    System.arraycopy(allNull, 0, bytes, 0, allNull.length);
    size = allNull.length;
    lastStored = -1;
    disordered = false;
  }

  boolean isNull(int field) {
    return (bytes[nullByte(field)] & nullBit(field)) != 0;
  }

  long slot(int field) {
    return Words.get(bytes, firstSlot + (field << 3));
  }

  void setSlot(int field, long slot) {
    bytes[nullByte(field)] &= (byte) ~nullBit(field);
    Words.put(bytes, firstSlot + (field << 3), slot);
  }

  void clear(int field) {
    if (!isNull(field)) {
      disordered = true;
      setSlot(field, 0);
      bytes[nullByte(field)] |= nullBit(field);
    }
  }

  /** Sets a string or binary field, and tells whether the bytes are known to be ASCII. */
  boolean setBytes(int field, byte[] source, int from, int length) {
    if (length < Long.BYTES) {
      long word = Words.getPart(source, from, length);
      setSlot(field, word | (0x80L | length) << 56);
      return (word & Words.HIGH_BITS) == 0;
    }
    int at = reserve(field, length, length);
    if (length >= BULK_COPY_BYTES) {
      System.arraycopy(source, from, bytes, at, length);
      return false;
    }
    byte[] target = bytes;
    int last = length - Long.BYTES;
    long seen = Words.get(source, from + last);
    Words.put(target, at + last, seen);
    for (int i = 0; i < last; i += Long.BYTES) {
      long word = Words.get(source, from + i);
      seen |= word;
      Words.put(target, at + i, word);
    }
    return (seen & Words.HIGH_BITS) == 0;
  }

  /**
   * Makes room behind the slots, with its last word zeroed, and points the field's slot at it.
   *
   * @param tag the slot's lower half: a size, or a timestamp's nanoseconds
   * @return where in {@link #bytes} the room begins
   */
  int reserve(int field, int length, int tag) {
    int at = size;
    size = Math.addExact(at, Words.roundUp(length));
    if (size > bytes.length) {
      use(Arrays.copyOf(bytes, Math.max(size, bytes.length * 2)));
    }
    Words.put(bytes, size - Long.BYTES, 0);
    setSlot(field, Storage.pointTo(at, tag));
    disordered |= field <= lastStored;
    lastStored = field;
    return at;
  }

  /** Takes a field as it stands in a binary row of one field, which Flink's own writer made. */
  void copyField(int field, byte[] oneFieldRow) {
    long slot = Words.get(oneFieldRow, Long.BYTES);
    int extent = storage[field].extent(slot);
    if (extent == 0) {
      setSlot(field, slot);
    } else {
      int at = reserve(field, extent, (int) slot);
      System.arraycopy(oneFieldRow, Storage.offset(slot), bytes, at, extent);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** The row as it stands, good for reading the fields set so far. */
  BinaryRowData view() {
    return row;
  }

  /** The finished row, which the next {@link #begin} overwrites. */
  BinaryRowData finish() {
    if (disordered) {
      reorder();
    }
    row.setTotalSize(size);
    return row;
  }

  private void reorder() {
    int fixed = allNull.length;
    if (spare.length < size) {
      spare = new byte[bytes.length];
    }
    System.arraycopy(bytes, fixed, spare, fixed, size - fixed);
    size = fixed;
    for (int field = 0; field < storage.length; field++) {
      long slot = slot(field);
      int extent = storage[field].extent(slot);
      if (extent > 0) {
        System.arraycopy(spare, Storage.offset(slot), bytes, size, extent);
        setSlot(field, Storage.pointTo(size, slot));
        size += extent;
      }
    }
    disordered = false;
  }

  private void use(byte[] larger) {
    bytes = larger;
    segment = MemorySegmentFactory.wrap(larger);
    row.pointTo(segment, 0, size);
  }

  private static int nullByte(int field) {
    return (field + BinaryRowData.HEADER_SIZE_IN_BITS) >>> 3;
  }

  private static byte nullBit(int field) {
    return (byte) (1 << (field & 7));
  }
}
