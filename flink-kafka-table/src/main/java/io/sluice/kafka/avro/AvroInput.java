package io.sluice.kafka.avro;

import io.sluice.core.scan.BrokenRecordException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Avro's decoder on one record, with the checks that it lacks: nothing that a record claims is
 * believed beyond the bytes that it has.
 */
final class AvroInput {
  static final int MAX_DEPTH = 500;

  /** Nulls and empty records take no bytes, so a record's size does not bound their count. */
  static final int MAX_EMPTY_ITEMS = 100_000;

  private static final int NESTED_VALUES_PER_BYTE = 8;

  private byte[] bytes = {};
  private BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, null);
  private InputStream unread = decoder.inputStream();
  private long itemsLeft;
  private long nestedLeft;
  private int depth;

  void open(byte[] record, int from) {
    bytes = record;
    decoder = DecoderFactory.get().binaryDecoder(record, from, record.length - from, decoder);
    unread = decoder.inputStream();
    itemsLeft = (long) record.length + MAX_EMPTY_ITEMS;
    nestedLeft = (long) record.length * NESTED_VALUES_PER_BYTE + MAX_EMPTY_ITEMS;
    depth = 0;
  }

  byte[] bytes() {
    return bytes;
  }

  int position() throws BrokenRecordException {
    return bytes.length - remaining();
  }

  int remaining() throws BrokenRecordException {
    try {
      return unread.available();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  long readLong() throws BrokenRecordException {
    try {
      return decoder.readLong();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** Avro's own method for this drops the bits that do not fit. */
  int readInt() throws BrokenRecordException {
    long value = readLong();
    if (value != (int) value) {
      throw broken("an int holds " + value);
    }
    return (int) value;
  }

  long readWhole(boolean isInt) throws BrokenRecordException {
    return isInt ? readInt() : readLong();
  }

  float readFloat() throws BrokenRecordException {
    try {
      return decoder.readFloat();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  double readDouble() throws BrokenRecordException {
    try {
      return decoder.readDouble();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  boolean readBoolean() throws BrokenRecordException {
    byte value = bytes[take(1)];
    if ((value & ~1) != 0) {
      throw broken("a boolean holds " + value);
    }
    return value == 1;
  }

  /** Reads the index of a union's branch or an enum's symbol. */
  int readIndex(int count, String of) throws BrokenRecordException {
    long index = readLong();
    if (index < 0 || index >= count) {
      throw badIndex(index, count, of);
    }
    return (int) index;
  }

  /** Reads the length of a string or of bytes. */
  int readLength() throws BrokenRecordException {
    long length = readLong();
    if (length < 0 || length > bytes.length) {
      throw badLength(length);
    }
    return (int) length;
  }

  /** Passes over bytes, and returns where in {@link #bytes} they begin. */
  int take(int length) throws BrokenRecordException {
    int remaining = remaining();
    if (length > remaining) {
      throw badLength(length);
    }
    try {
      decoder.skipFixed(length);
    } catch (IOException e) {
      throw broken(e);
    }
    return bytes.length - remaining;
  }

  /** Reads the blocks of an array or map. */
  void readItems(ValueReader item) throws BrokenRecordException {
    enter();
    for (long count = readLong(); count != 0; count = readLong()) {
      if (count < 0) {
        count = -count;
        readLength();
      }
      if (count < 0 || count > itemsLeft) {
        throw broken("it claims %d items in %d bytes".formatted(count, bytes.length));
      }
      itemsLeft -= count;
      for (int i = (int) count; i > 0; i--) {
        item.read(this);
      }
    }
    leave();
  }

  /** Goes into a record, array or map. */
  void enter() throws BrokenRecordException {
    if (++depth > MAX_DEPTH) {
      throw tooDeep();
    }
    if (--nestedLeft < 0) {
      throw broken("it holds too many records that take no bytes");
    }
  }

  void leave() {
    depth--;
  }

  void requireEnd() throws BrokenRecordException {
    if (remaining() > 0) {
      throw broken("%d of its %d bytes are left over".formatted(remaining(), bytes.length));
    }
  }

  private static BrokenRecordException badIndex(long index, int count, String of) {
    return broken("the %s index is %d, where the schema has %d".formatted(of, index, count));
  }

  private BrokenRecordException badLength(long length) throws BrokenRecordException {
    return broken(
        length < 0
            ? "a value claims a length of " + length
            : "it is cut off: a value needs %d bytes, and %d remain"
                .formatted(length, remaining()));
  }

  private BrokenRecordException broken(IOException e) {
    return broken(
        e instanceof EOFException
            ? "it is cut off after " + bytes.length + " bytes"
            : "a number is malformed");
  }

  static BrokenRecordException tooDeep() {
    return new BrokenRecordException("it is nested more than " + MAX_DEPTH + " levels deep");
  }

  static BrokenRecordException broken(String reason) {
    return new BrokenRecordException("the Avro record does not match its schema: " + reason);
  }
}
