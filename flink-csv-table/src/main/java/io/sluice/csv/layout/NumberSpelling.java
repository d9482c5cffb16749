package io.sluice.csv.layout;

import io.sluice.core.row.Words;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.text.Token;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Respells a number that has a decimal comma, grouped digits or a typographic minus. */
@Internal
public final class NumberSpelling {
  /** What {@link #respell} gives for text that is no number with that mark. */
  public static final int INVALID = -1;

  public static final int MAX_LENGTH = 1000;
  private static final Token MINUS = new Token("\u2212");
  private static final Token[] GROUP_MARKS =
      Stream.of(" ", "'", "\u00A0", "\u202F", "\u2009", "\u2019")
          .map(Token::new)
          .toArray(Token[]::new);

  private static final Pattern NON_FINITE = Pattern.compile("(?i)([+-]?)(?:inf|infinity|(nan))");

  private byte[] bytes = new byte[32];
  private int size;

  /** The result of the last {@link #respell}. */
  public byte[] bytes() {
    return bytes;
  }

  /** Java's name for a text such as {@code nan} or {@code -inf}; null for any other. */
  public static @Nullable String nonFiniteName(String text) {
    Matcher name = NON_FINITE.matcher(text);
    if (!name.matches()) {
      return null;
    }
    return name.group(2) != null ? "NaN" : name.group(1) + "Infinity";
  }

  /** Whether the text holds a point or a comma. */
  public static boolean hasMark(byte[] text, int from, int to) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = to - at < Long.BYTES ? Words.getPart(text, at, to - at) : Words.get(text, at);
      // The comma differs from the point in this bit alone.
      if (Words.find(word | 0x0202020202020202L, (byte) '.') != 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the text is a number with either mark. */
  public boolean isNumber(byte[] text, int from, int to) {
    return respell(text, from, to, DecimalMark.POINT) != INVALID
        || respell(text, from, to, DecimalMark.COMMA) != INVALID;
  }

  /** The only mark with which the text is a number; null if that holds of both or of neither. */
  public @Nullable DecimalMark shownMark(byte[] text, int from, int to) {
    boolean point = respell(text, from, to, DecimalMark.POINT) != INVALID;
    boolean comma = respell(text, from, to, DecimalMark.COMMA) != INVALID;
    if (point == comma) {
      return null;
    }
    return point ? DecimalMark.POINT : DecimalMark.COMMA;
  }

  /** Whether the last result, of this length, has no fraction other than zeros. */
  boolean isWhole(int length) {
    int at = length;
    while (at > 0 && bytes[at - 1] == '0') {
      at--;
    }
    return (at > 0 && bytes[at - 1] == '.') || !hasMark(bytes, 0, length);
  }

  /** Fills {@link #bytes} with the plain spelling of text that is not empty. Returns its length. */
  public int respell(byte[] text, int from, int to, DecimalMark mark) {
    if (to - from > MAX_LENGTH) {
      return INVALID;
    } else if (bytes.length < to - from) {
      bytes = new byte[MAX_LENGTH];
    }
    size = 0;
    int at = from;
    if (MINUS.isAt(text, at, to)) {
      bytes[size++] = '-';
      at += MINUS.length();
    } else if (text[at] == '-' || text[at] == '+') {
      bytes[size++] = text[at++];
    }
    int sign = size;
    int first = at;
    at = copyDigits(text, at, to);
    boolean grouped = false;
    if (at > first && at - first <= 3 && text[first] != '0') {
      int end = copyGroups(text, at, to, mark.other());
      grouped = end != at;
      at = end;
    }
    if (at == INVALID) {
      return INVALID;
    }
    int digits = size - sign;
    if (at < to && text[at] == mark.character()) {
      bytes[size++] = '.';
      at = copyDigits(text, at + 1, to);
      digits = size - sign - 1;
    }
    if (at + 1 < to && !grouped && (text[at] | 0x20) == 'e') {
      bytes[size++] = text[at++];
      if (at + 1 < to && (text[at] == '-' || text[at] == '+')) {
        bytes[size++] = text[at++];
      }
      at = copyDigits(text, at, to);
    }
    return digits > 0 && at == to ? size : INVALID;
  }

  /** Groups have three digits. All but the last may have two, as in India. */
  private int copyGroups(byte[] text, int from, int to, DecimalMark groupMark) {
    int at = from;
    int digits = 3;
    int length = at < to ? groupMarkLength(text, at, to, groupMark) : 0;
    while (length > 0
        && at + length <= to
        && Arrays.equals(text, at, at + length, text, from, from + length)) {
      int end = copyDigits(text, at + length, to);
      digits = end - at - length;
      if (digits != 2 && digits != 3) {
        return INVALID;
      }
      at = end;
    }
    return digits == 3 ? at : INVALID;
  }

  private static int groupMarkLength(byte[] text, int at, int to, DecimalMark groupMark) {
    if (text[at] == groupMark.character()) {
      return 1;
    }
    for (Token other : GROUP_MARKS) {
      if (other.isAt(text, at, to)) {
        return other.length();
      }
    }
    return 0;
  }

  private int copyDigits(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] >= '0' && text[at] <= '9') {
      bytes[size++] = text[at++];
    }
    return at;
  }
}
