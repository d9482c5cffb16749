package io.sluice.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemoryUtils;

/** Reads and writes eight bytes at a time, in the little-endian order of Flink's binary rows. */
@Internal
public final class Words {
  public static final long HIGH_BITS = 0x8080808080808080L;

  /** The bytes that {@link #copy} may overwrite, however few it is asked for. */
  public static final int COPY_ROOM = 3 * Long.BYTES;

  // Flink's own way into memory. A VarHandle is so deep that the JIT often gives up inlining it.
  private static final long BASE = MemoryUtils.UNSAFE.arrayBaseOffset(byte[].class);

  static {
    if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      throw new UnsupportedOperationException("Sluice runs only on little-endian processors");
    }
  }

  private Words() {}

  /** The word of up to eight ASCII characters. */
  public static long of(String ascii) {
    return getFrom(ascii.getBytes(UTF_8), 0);
  }

  public static long get(byte[] bytes, int at) {
    return MemoryUtils.UNSAFE.getLong(bytes, BASE + Objects.checkIndex(at, bytes.length - 7));
  }

  public static void put(byte[] bytes, int at, long word) {
    MemoryUtils.UNSAFE.putLong(bytes, BASE + Objects.checkIndex(at, bytes.length - 7), word);
  }

  /** As {@link #get}, with zeros for the bytes past the array's end. */
  public static long getFrom(byte[] bytes, int at) {
    int last = bytes.length - Long.BYTES;
    if (at <= last) {
      return get(bytes, at);
    } else if (at >= bytes.length) {
      return 0;
    }
    return last >= 0
        ? get(bytes, last) >>> ((at - last) << 3)
        : get(Arrays.copyOf(bytes, Long.BYTES), 0) >>> (at << 3);
  }

  /** Up to seven bytes as a word whose other bytes are zero. */
  public static long getPart(byte[] bytes, int at, int length) {
    return getFrom(bytes, at) & ((1L << (length << 3)) - 1);
  }

  /** The word at an index, with zeros for the bytes from an end on. */
  public static long getUpTo(byte[] bytes, int at, int end) {
    return end - at >= Long.BYTES ? get(bytes, at) : getPart(bytes, at, end - at);
  }

  public static void copy(byte[] source, int from, byte[] target, int to, int length) {
    int last = source.length - Long.BYTES;
    if (length > COPY_ROOM || last < 0) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    // A copy of a fixed length is a few instructions, where one of any length is a call.
    for (int i = 0; i < COPY_ROOM; i += Long.BYTES) {
      int at = Math.min(from + i, last);
      put(target, to + i, get(source, at) >>> ((from + i - at) << 3));
    }
  }

  /** A word with a high bit in each byte that equals {@code wanted}; only the lowest is exact. */
  public static long find(long word, byte wanted) {
    long difference = word ^ (0x0101010101010101L * (wanted & 0xFF));
    return (difference - 0x0101010101010101L) & ~difference & HIGH_BITS;
  }

  static int roundUp(int size) {
    return (size + 7) & ~7;
  }
}
