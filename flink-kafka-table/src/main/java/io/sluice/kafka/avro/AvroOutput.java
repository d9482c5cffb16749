package io.sluice.kafka.avro;

import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/** Avro's encoding functions on one growing array, which spares a stream and a second copy. */
final class AvroOutput {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[256];
  private int size;

  void clear() {
    size = 0;
  }

  byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  void writeBoolean(boolean value) {
    size += BinaryData.encodeBoolean(value, room(1), size);
  }

  void writeLong(long value) {
    size += BinaryData.encodeLong(value, room(LONGEST_NUMBER), size);
  }

  void writeFloat(float value) {
    size += BinaryData.encodeFloat(value, room(Float.BYTES), size);
  }

  void writeDouble(double value) {
    size += BinaryData.encodeDouble(value, room(Double.BYTES), size);
  }

  void writeBytes(byte[] value) {
    writeBytes(value, 0, value.length);
  }

  void writeBytes(byte[] value, int from, int length) {
    writeLong(length);
    writeFixed(value, from, length);
  }

  void writeFixed(byte[] value) {
    writeFixed(value, 0, value.length);
  }

  void writeFixed(byte[] value, int from, int length) {
    System.arraycopy(value, from, room(length), size, length);
    size += length;
  }

  /** Writes a number in two's complement, highest byte first, in just this many bytes. */
  void writeBigEndian(long value, int length) {
    byte[] target = room(length);
    for (int i = 0; i < length; i++) {
      target[size + i] = (byte) (value >> Math.min(63, (length - 1 - i) << 3));
    }
    size += length;
  }

  void beginItems(int count) {
    if (count > 0) {
      writeLong(count);
    }
  }

  void endItems() {
    writeLong(0);
  }

  private byte[] room(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length * 2));
    }
    return bytes;
  }
}
