package io.sluice.core.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.sluice.core.row.Target;
import io.sluice.core.row.Words;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads UTF-8 text into one column of a simple type, exactly or not at all. */
@Internal
public final class TextParser {
  private static final String NOT_A_NUMBER = "it is not a number";
  private static final String NOT_WHOLE = "it is not a whole number in this type's range; declare ";
  private static final String TOO_LONG =
      "a number may have at most %d characters, and %d digits in its exponent"
          .formatted(NumberText.MAX_LENGTH, NumberText.MAX_EXPONENT_DIGITS);
  private static final long LOWER_CASE = 0x2020202020202020L;
  private static final long TRUE = Words.of("true");
  private static final long FALSE = Words.of("false");
  private static final long YES = Words.of("yes");
  private static final long NO = Words.of("no");

  // Integers, since a switch on an enum of another class costs two more loads for each value.
  private static final int EXACT = 0;
  private static final int STRING = 1;
  private static final int DOUBLE = 2;
  private static final int FLOAT = 3;
  private static final int BOOLEAN = 4;
  private static final int TIMESTAMP = 5;
  private static final int TIME = 6;
  private static final int BINARY = 7;
  private static final int NONE = 8;

  private final Target target;
  private final int kind;
  private final NumberText number = new NumberText();
  private final TimeParser time;

  public TextParser(Target target, TimeRules rules) {
    this.target = target;
    kind = kind(target.type());
    time = new TimeParser(target, rules);
  }

  /** Whether values of this type can be spelled as text. */
  public static boolean supports(LogicalType type) {
    return kind(type) != NONE || type.is(LogicalTypeRoot.NULL);
  }

  /** Sets the target, or notes a bad value there. One of the {@link MissingWords} is NULL. */
  public void parse(byte[] text, int from, int to) {
    if (kind == STRING) {
      target.setText(text, from, to);
      return;
    }
    String problem = tryParse(text, from, to);
    if (problem != null && (kind == BINARY || !MissingWords.matches(text, from, to))) {
      target.reject(text, from, to, problem);
    }
  }

  /** As {@link #parse}, for what its format calls a number: in a DATE column, that counts days. */
  public void parseNumber(byte[] text, int from, int to) {
    if (kind != TIMESTAMP) {
      parse(text, from, to);
      return;
    }
    String problem = time.parseNumber(text, from, to);
    if (problem != null) {
      target.reject(text, from, to, problem);
    }
  }

  /**
   * Sets the target and returns null, or sets nothing and says what is wrong. Spaces around the
   * value are ignored, except by a string, whose bytes must be known to be UTF-8.
   */
  public @Nullable String tryParse(byte[] text, int start, int end) {
    if (kind == STRING) {
      target.setBytes(text, start, end);
      return null;
    }
    String problem = convert(text, start, end);
    if (problem == null) {
      return null;
    }
    int from = start;
    int to = end;
    while (from < to && isSpace(text[from])) {
      from++;
    }
    while (from < to && isSpace(text[to - 1])) {
      to--;
    }
    return to - from == end - start ? problem : convert(text, from, to);
  }

  private @Nullable String convert(byte[] text, int from, int to) {
    if (from == to && kind != BINARY) {
      return "it is empty";
    }
    return switch (kind) {
      case EXACT -> parseExact(text, from, to);
      case DOUBLE, FLOAT -> parseFloating(text, from, to);
      case BOOLEAN -> parseBoolean(text, from, to);
      case TIMESTAMP -> time.parseTimestamp(text, from, to);
      case TIME -> time.parseTime(text, from, to);
      case BINARY -> parseBase64(text, from, to);
      default -> "this type has no text form";
    };
  }

  private @Nullable String parseExact(byte[] text, int from, int to) {
    if (!number.scan(text, from, to)) {
      return number.isPastLimits() ? TOO_LONG : NOT_A_NUMBER;
    }
    return number.store(target, text, from, to) ? null : doesNotFit(target);
  }

  /** Why a number was refused by {@link Target#setNumber}. */
  public static String doesNotFit(Target target) {
    return switch (target.type().getTypeRoot()) {
      case DECIMAL -> "it has too many digits; declare a wider DECIMAL, or past 38 digits STRING";
      case BIGINT -> NOT_WHOLE + "DOUBLE, or a DECIMAL with room for its digits";
      default -> NOT_WHOLE + "BIGINT if it is whole, else DOUBLE or a DECIMAL with its places";
    };
  }

  private @Nullable String parseFloating(byte[] text, int from, int to) {
    int length = to - from;
    byte last = text[to - 1];
    if (length > NumberText.MAX_LENGTH) {
      return TOO_LONG;
    }
    // The library also takes Java's own 1f, 1d and 0x1p3, and control characters at either end.
    // And it passes over an exponent in front of a name, as in E99Infinity.
    int signs = text[from] == '-' || text[from] == '+' ? 1 : 0;
    boolean named =
        last == 'N'
            ? length - signs == "NaN".length()
            : last == 'y' && length - signs == "Infinity".length();
    if (text[from] < '+' || last < '.' || (last > '9' && !named) || isHex(text, from, to)) {
      return NOT_A_NUMBER;
    }
    try {
      double value =
          kind == DOUBLE
              ? JavaDoubleParser.parseDouble(text, from, length)
              : JavaFloatParser.parseFloat(text, from, length);
      if (Double.isInfinite(value) && !named) {
        return "it is too large for this type";
      }
      if (kind == DOUBLE) {
        target.setDouble(value);
      } else {
        target.setFloat((float) value);
      }
      return null;
    } catch (NumberFormatException e) {
      return NOT_A_NUMBER;
    }
  }

  private static boolean isHex(byte[] text, int from, int to) {
    return to - from > 3 && ((text[from + 1] | 0x20) == 'x' || (text[from + 2] | 0x20) == 'x');
  }

  private @Nullable String parseBoolean(byte[] text, int from, int to) {
    int length = to - from;
    long word = length > 5 || text[to - 1] == 0 ? 0 : Words.getPart(text, from, length);
    // Only letters have bit 0x40, which this turns into the bit of lower case.
    word |= (word >>> 1) & LOWER_CASE;
    boolean value;
    if (word == TRUE || word == 't' || word == YES || word == 'y' || word == '1') {
      value = true;
    } else if (word == FALSE || word == 'f' || word == NO || word == 'n' || word == '0') {
      value = false;
    } else {
      return "it is none of true/false, t/f, yes/no, y/n and 1/0";
    }
    target.setBoolean(value);
    return null;
  }

  private @Nullable String parseBase64(byte[] text, int from, int to) {
    try {
      ByteBuffer bytes = Base64.getDecoder().decode(ByteBuffer.wrap(text, from, to - from));
      target.setBytes(bytes.array(), 0, bytes.limit());
      return null;
    } catch (IllegalArgumentException e) {
      return "it is not Base64";
    }
  }

  static boolean isSpace(byte character) {
    return character == ' ' || character == '\t';
  }

  private static int kind(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> STRING;
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME ->
          EXACT;
      case DOUBLE -> DOUBLE;
      case FLOAT -> FLOAT;
      case BOOLEAN -> BOOLEAN;
      case DATE, TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TIMESTAMP;
      case TIME_WITHOUT_TIME_ZONE -> TIME;
      case BINARY, VARBINARY -> BINARY;
      default -> NONE;
    };
  }
}
