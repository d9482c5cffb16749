package io.sluice.kafka.json;

import io.sluice.core.row.Words;
import java.util.Arrays;

/**
 * The bytes that led from one value to the next in an earlier record, such as {@code , "id": }.
 * Jackson has checked them, so where a record has the same bytes they need only be compared.
 */
final class JsonLead {
  static final JsonLead NONE = new JsonLead(new byte[Long.BYTES], 0, 0);

  private static final int MAX_LENGTH = 256;

  private final int length;

  // Most leads are covered by their first and last word, which overlap.
  private final int lastWordAt;
  private final long mask;
  private final long firstWord;
  private final long lastWord;
  private final long[] middle;

  private JsonLead(byte[] text, int from, int to) {
    length = to - from;
    lastWordAt = Math.max(0, length - Long.BYTES);
    mask = length < Long.BYTES ? (1L << (length * Byte.SIZE)) - 1 : -1;
    firstWord = Words.get(text, from) & mask;
    lastWord = Words.get(text, from + lastWordAt) & mask;
    middle = new long[Math.max(0, lastWordAt - 1) / Long.BYTES];
    Arrays.setAll(middle, i -> Words.get(text, from + (i + 1) * Long.BYTES));
  }

  int length() {
    return length;
  }

  /** False too where less than a word is left, or no byte follows the lead. */
  boolean isAt(byte[] text, int at, int end) {
    if (length == 0 || at + lastWordAt + Long.BYTES >= end) {
      return false;
    }
    long difference =
        (Words.get(text, at) ^ firstWord) | (Words.get(text, at + lastWordAt) ^ lastWord);
    for (int i = 0; i < middle.length; i++) {
      difference |= Words.get(text, at + (i + 1) * Long.BYTES) ^ middle[i];
    }
    return (difference & mask) == 0;
  }

  /** This lead if it is still right, else the one in the text. */
  JsonLead orElse(byte[] text, int from, int to) {
    boolean keep =
        to - from > MAX_LENGTH
            || from + Long.BYTES >= text.length
            || (to - from == length && isAt(text, from, text.length));
    return keep ? this : new JsonLead(text, from, to);
  }
}
