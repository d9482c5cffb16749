package io.sluice.csv.layout;

import io.sluice.csv.text.Token;
import org.apache.flink.annotation.Internal;

/** The spaces around a number, date or boolean, no-break ones included. */
@Internal
public final class Padding {
  private static final Token NO_BREAK_SPACE = new Token("\u00A0");

  private Padding() {}

  /** The index of the first byte that is not padding. */
  public static int start(byte[] text, int from, int to) {
    int at = from;
    while (at < to && (isSpace(text[at]) || NO_BREAK_SPACE.isAt(text, at, to))) {
      at += isSpace(text[at]) ? 1 : NO_BREAK_SPACE.length();
    }
    return at;
  }

  /** The index after the last byte that is not padding. */
  public static int end(byte[] text, int from, int to) {
    int at = to;
    while (at > from
        && (isSpace(text[at - 1]) || (at - 2 >= from && NO_BREAK_SPACE.isAt(text, at - 2, to)))) {
      at -= isSpace(text[at - 1]) ? 1 : NO_BREAK_SPACE.length();
    }
    return at;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  }
}
