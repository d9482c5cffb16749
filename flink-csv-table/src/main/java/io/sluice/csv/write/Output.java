package io.sluice.csv.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Words;
import io.sluice.csv.text.Token;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** Bytes on their way to a file. */
@Internal
public final class Output {
  private static final int SHORT_BYTES = 3 * Long.BYTES;

  private byte[] bytes = new byte[256];
  private int size;

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void endAt(int length) {
    size = length;
  }

  void add(byte value) {
    room(1)[size++] = value;
  }

  void add(Token token) {
    if (token.length() == 1) {
      add(token.first());
    } else {
      add(token.bytes(), 0, token.length());
    }
  }

  void add(byte[] source, int from, int length) {
    if (length <= SHORT_BYTES && from + SHORT_BYTES <= source.length) {
      // A copy of a fixed length is a few instructions, where one of any length is a call.
      byte[] target = room(SHORT_BYTES);
      Words.put(target, size, Words.get(source, from));
      Words.put(target, size + 8, Words.get(source, from + 8));
      Words.put(target, size + 16, Words.get(source, from + 16));
    } else {
      System.arraycopy(source, from, room(length), size, length);
    }
    size += length;
  }

  void add(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    add(encoded, 0, encoded.length);
  }

  /** Takes the bytes from an index on out, and returns them. */
  byte[] cut(int from) {
    byte[] tail = Arrays.copyOfRange(bytes, from, size);
    size = from;
    return tail;
  }

  /** The bytes, with room for this many more. */
  byte[] room(int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length * 2));
    }
    return bytes;
  }
}
