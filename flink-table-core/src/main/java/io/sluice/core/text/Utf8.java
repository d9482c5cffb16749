package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.StringData;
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
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    if (at == to) {
      return true;
    }
    ByteBuffer rest = ByteBuffer.wrap(bytes, at, to - at);
    return !UTF_8.newDecoder().decode(rest, CharBuffer.allocate(to - at), true).isError();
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
