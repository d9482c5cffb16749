package io.sluice.kafka.avro;

import io.sluice.core.row.Words;
import io.sluice.core.text.ByteOutput;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/** Avro's encoding functions on one growing array, which spares a stream and a second copy. */
final class AvroOutput extends ByteOutput {
  private static final int LONGEST_NUMBER = 10;

  byte[] toByteArray() {
    return Arrays.copyOf(bytes(), size());
  }

  void writeBoolean(boolean value) {
    endAt(size() + BinaryData.encodeBoolean(value, room(1), size()));
  }

  void writeLong(long value) {
    endAt(size() + BinaryData.encodeLong(value, room(LONGEST_NUMBER), size()));
  }

  void writeFloat(float value) {
    endAt(size() + BinaryData.encodeFloat(value, room(Float.BYTES), size()));
  }

  void writeDouble(double value) {
    endAt(size() + BinaryData.encodeDouble(value, room(Double.BYTES), size()));
  }

  void writeBytes(byte[] value) {
    writeBytes(value, 0, value.length);
  }

  void writeBytes(byte[] value, int from, int length) {
    writeLong(length);
    add(value, from, length);
  }

  /** Writes a number in two's complement, highest byte first, in just this many bytes. */
  void writeBigEndian(long value, int length) {
    int left = length;
    for (; left > Long.BYTES; left--) {
      add((byte) (value >> 63));
    }
    Words.put(room(Long.BYTES), size(), Long.reverseBytes(value << ((Long.BYTES - left) << 3)));
    endAt(size() + left);
  }

  void beginItems(int count) {
    if (count > 0) {
      writeLong(count);
    }
  }

  void endItems() {
    writeLong(0);
  }
}
