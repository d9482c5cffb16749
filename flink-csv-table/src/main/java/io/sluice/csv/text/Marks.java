package io.sluice.csv.text;

import io.sluice.core.row.Words;

/**
 * One bit for each byte of a block that may begin a piece of syntax. Finding them all first, many
 * bytes at a time and with no branch, lets the scanner jump from one to the next.
 */
final class Marks {
  /** The bytes that must be readable past the end of the text. */
  static final int PADDING = Long.SIZE;

  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;
  private static final int PAST_CARRIAGE_RETURN = '\r' + 1;

  /** Small enough for the processor's first cache. */
  private static final int TILE_BYTES = 8 << 10;

  private final byte delimiter;
  private final byte lineEnd;
  private final byte quote;
  private final byte escape;
  private byte[] tile = {};
  private byte[] found = {};
  private long[] bits = {};

  Marks(Token delimiter, Token lineEnd, Token quote, Token escape) {
    this.delimiter = delimiter.first();
    this.lineEnd = lineEnd.first();
    this.quote = quote.first();
    this.escape = escape.first();
  }

  /** Marks the tokens' first bytes, the control characters up to CR, and the limit. */
  void find(byte[] text, int limit) {
    int words = (limit >>> 6) + 1;
    if (bits.length < words) {
      bits = new long[words];
      tile = new byte[Math.min(TILE_BYTES, words << 6)];
      found = new byte[tile.length];
    }
    for (int at = 0; at < words << 6; at += tile.length) {
      int size = Math.min(tile.length, (words << 6) - at);
      System.arraycopy(text, at, tile, 0, size);
      flagControlsAnd(delimiter, tile, found, size);
      flag(quote, tile, found, size);
      if (lineEnd != 0) {
        flag(lineEnd, tile, found, size);
      }
      if (escape != 0) {
        flag(escape, tile, found, size);
      }
      gather(at >>> 6, size >>> 6);
    }
    bits[words - 1] |= 1L << limit;
  }

  /** The marks of the 64 bytes from {@code index * 64} on. */
  long word(int index) {
    return bits[index];
  }

  /** The first mark at or after an index that is not past the limit. */
  int next(int from) {
    int index = from >>> 6;
    long ahead = bits[index] & (-1L << from);
    while (ahead == 0) {
      ahead = bits[++index];
    }
    return (index << 6) + Long.numberOfTrailingZeros(ahead);
  }

  // The JIT turns the next two loops into vector instructions, as long as they stay this plain.
  // (x - n) & ~x has its high bit set just where the byte x is below n.

  private static void flagControlsAnd(byte wanted, byte[] text, byte[] found, int size) {
    for (int i = 0; i < size; i++) {
      int difference = text[i] ^ wanted;
      found[i] =
          (byte) (((difference - 1) & ~difference) | ((text[i] - PAST_CARRIAGE_RETURN) & ~text[i]));
    }
  }

  private static void flag(byte wanted, byte[] text, byte[] found, int size) {
    for (int i = 0; i < size; i++) {
      int difference = text[i] ^ wanted;
      found[i] = (byte) (found[i] | ((difference - 1) & ~difference));
    }
  }

  private void gather(int firstWord, int words) {
    for (int index = 0; index < words; index++) {
      int at = index << 6;
      bits[firstWord + index] =
          sixteen(at) | sixteen(at + 16) << 16 | sixteen(at + 32) << 32 | sixteen(at + 48) << 48;
    }
  }

  private long sixteen(int at) {
    return (Words.get(found, at) & Words.HIGH_BITS) * GATHER_HIGH_BITS >>> 56
        | (Words.get(found, at + 8) & Words.HIGH_BITS) * GATHER_HIGH_BITS >>> 56 << 8;
  }
}
