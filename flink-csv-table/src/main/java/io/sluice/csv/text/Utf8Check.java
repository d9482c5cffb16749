package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Checks a block's text, and hands only its stretches that are not ASCII to the JDK's decoder. */
final class Utf8Check {
  private static final int STEP = 4 * Long.BYTES;
  private static final int SCRATCH_CHARACTERS = 512;

  private Utf8Check() {}

  /** The index of the first byte that is not UTF-8, or -1. The array is padded past the limit. */
  static int firstInvalid(byte[] text, int limit) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer stretch = ByteBuffer.wrap(text);
    CharBuffer scratch = CharBuffer.allocate(SCRATCH_CHARACTERS);
    for (int at = 0; at < limit; at += STEP) {
      if (!isAscii(text, at)) {
        int from = at;
        do {
          at += STEP;
        } while (at < limit && !isAscii(text, at));
        int to = Math.min(at, limit);
        while (from < to && (Words.get(text, from) & Words.HIGH_BITS) == 0) {
          from += Long.BYTES;
        }
        while (from < to && text[to - 1] >= 0) {
          to--;
        }
        if (from >= to) {
          continue;
        }
        stretch.limit(to).position(from);
        CoderResult result;
        do {
          result = decoder.decode(stretch, scratch.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
          return stretch.position();
        }
      }
    }
    return -1;
  }

  private static boolean isAscii(byte[] text, int at) {
    long seen =
        Words.get(text, at)
            | Words.get(text, at + 8)
            | Words.get(text, at + 16)
            | Words.get(text, at + 24);
    return (seen & Words.HIGH_BITS) == 0;
  }
}
