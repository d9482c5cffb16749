package io.sluice.core.text;

import io.sluice.core.row.Words;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** A growing array of bytes, for encoders that write straight into it. */
@Internal
public class ByteOutput {

  private byte[] bytes = new byte[256];
  private int size;

  public final byte[] bytes() {
    return bytes;
  }

  public final int size() {
    return size;
  }

  public final void endAt(int length) {
    size = length;
  }

  public final void add(byte value) {
    room(1)[size++] = value;
  }

  public final void add(byte[] source) {
    add(source, 0, source.length);
  }

  public final void add(byte[] source, int from, int length) {
    Words.copy(source, from, room(Math.max(length, Words.COPY_ROOM)), size, length);
    size += length;
  }

  /** Takes the bytes from an index on out, and returns them. */
  public final byte[] cut(int from) {
    byte[] tail = Arrays.copyOfRange(bytes, from, size);
    size = from;
    return tail;
  }

  /** The bytes, with room for this many more. */
  public final byte[] room(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length * 2));
    }
    return bytes;
  }
}
