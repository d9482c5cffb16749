package io.sluice.kafka.json;

import io.sluice.core.row.Words;

/**
 * The bytes that led from one value to the next in an earlier record, such as {@code , "id": }.
 * Jackson has checked them, so where a record has the same bytes they need only be compared.
 */
final class JsonLead {
  static final JsonLead NONE = new JsonLead(new byte[0], 0, 0);

  private static final int MAX_LENGTH = 256;

  private final int length;
  private final long[] words;
  private final long lastMask;

  private JsonLead(byte[] text, int from, int to) {
    length = to - from;
    words = new long[length / Long.BYTES + 1];
    int last = words.length - 1;
    for (int i = 0; i < last; i++) {
      words[i] = Words.get(text, from + i * Long.BYTES);
    }
    words[last] = Words.getPart(text, from + last * Long.BYTES, length % Long.BYTES);
    lastMask = (1L << (length % Long.BYTES * Byte.SIZE)) - 1;
  }

  int length() {
    return length;
  }

  /** False too within a word of the end, so that there is a byte after the lead if it is true. */
  boolean isAt(byte[] text, int at, int end) {
    int last = words.length - 1;
    if (length == 0 || at + words.length * Long.BYTES > end) {
      return false;
    }
    long difference = (Words.get(text, at + last * Long.BYTES) & lastMask) ^ words[last];
    for (int i = 0; i < last; i++) {
      difference |= Words.get(text, at + i * Long.BYTES) ^ words[i];
    }
    return difference == 0;
  }

  /** This lead if it is still right, else the one in the text. */
  JsonLead orElse(byte[] text, int from, int to) {
    boolean keep =
        to - from > MAX_LENGTH
            || to + Long.BYTES > text.length
            || (to - from == length && isAt(text, from, text.length));
    return keep ? this : new JsonLead(text, from, to);
  }
}
