package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** A piece of syntax, as UTF-8. The empty token occurs nowhere. */
@Internal
public final class Token {
  private static final int NO_BYTE = 256;

  private final byte[] bytes;
  private final int first;
  private final int length;

  public Token(String text) {
    bytes = text.getBytes(UTF_8);
    length = bytes.length;
    first = length == 0 ? NO_BYTE : bytes[0];
  }

  public int length() {
    return length;
  }

  /** Zero for the empty token. */
  public byte first() {
    return (byte) first;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Whether the token stands at an index below the limit. */
  public boolean isAt(byte[] text, int at, int limit) {
    return text[at] == first
        && (length == 1
            || (at + length <= limit && Arrays.equals(text, at, at + length, bytes, 0, length)));
  }

  /** Whether the token is the whole of this text. */
  public boolean is(byte[] text, int from, int to) {
    return length > 0 && to - from == length && isAt(text, from, to);
  }
}
