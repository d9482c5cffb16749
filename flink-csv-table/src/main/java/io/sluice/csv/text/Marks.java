package io.sluice.csv.text;

import io.sluice.core.row.Words;

/**
 * One bit for each byte of a block that may begin a piece of syntax. Finding them all first, a word
 * at a time and with no branch, lets the scanner jump from one to the next.
 */
final class Marks {
  /** The bytes that must be readable past the end of the text. */
  static final int PADDING = Long.SIZE;

  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;
  private static final long PAST_CARRIAGE_RETURN = 0x0E0E0E0E0E0E0E0EL;

  private final byte delimiter;
  private final byte lineEnd;
  private final byte quote;
  private final byte escape;
  private long[] bits = {};

  Marks(Token delimiter, Token lineEnd, Token quote, Token escape) {
    this.delimiter = firstByte(delimiter);
    this.lineEnd = firstByte(lineEnd);
    this.quote = firstByte(quote);
    this.escape = firstByte(escape);
  }

  /** Marks the tokens' first bytes, CR, LF and the limit. A few other bytes may be marked too. */
  void find(byte[] text, int limit) {
    int words = (limit >>> 6) + 1;
    if (bits.length < words) {
      bits = new long[words];
    }
    for (int index = 0; index < words; index++) {
      long found = 0;
      for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
        found |= marksOf(Words.get(text, (index << 6) + at)) << at;
      }
      bits[index] = found;
    }
    bits[words - 1] |= 1L << limit;
  }

  /** The first mark at or after an index that is not past the limit. */
  int next(int from) {
    int index = from >>> 6;
    long ahead = bits[index] >>> from;
    if (ahead != 0) {
      return from + Long.numberOfTrailingZeros(ahead);
    }
    do {
      ahead = bits[++index];
    } while (ahead == 0);
    return (index << 6) + Long.numberOfTrailingZeros(ahead);
  }

  private long marksOf(long word) {
    long found =
        ((word - PAST_CARRIAGE_RETURN) & ~word & Words.HIGH_BITS)
            | Words.find(word, delimiter)
            | Words.find(word, quote);
    if ((lineEnd | escape) != 0) {
      found |= Words.find(word, lineEnd) | Words.find(word, escape);
    }
    return found * GATHER_HIGH_BITS >>> 56;
  }

  private static byte firstByte(Token token) {
    return token.length() == 0 ? 0 : token.bytes()[0];
  }
}
