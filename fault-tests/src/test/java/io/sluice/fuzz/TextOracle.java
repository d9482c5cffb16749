package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** What text means in a column, worked out slowly with BigDecimal and java.time. */
final class TextOracle {
  /** It has gaps and overlaps, and an offset with seconds before 1893. */
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final String DIGITS = "[+-]?(\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern EXACT = Pattern.compile(DIGITS + "([eE][+-]?\\d{1,6})?");
  private static final Pattern FLOATING =
      Pattern.compile(DIGITS + "([eE][+-]?\\d+)?|[+-]?(NaN|Infinity)");
  private static final String CLOCK =
      "(?<minute>\\d\\d:\\d\\d)(?:(?<second>:\\d\\d)(?:[.,](?<fraction>\\d*))?)?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[ Tt]"
              + CLOCK
              + "(?: ?(?:(?<utc>[Zz]|UTC)|(?<offset>[+-]\\d\\d(?:\\d\\d|(?::\\d\\d){1,2})?))"
              + "(?:\\[[^\\[\\]]+])?)?)?");
  private static final Pattern PADDING = Pattern.compile("\\A[ \\t]+|[ \\t]+\\z");

  private TextOracle() {}

  /** The value as {@link RandomData#plain} shows it, or nothing for a bad one. */
  static Optional<Object> value(String text, LogicalType type) {
    if (type.is(LogicalTypeRoot.VARCHAR)) {
      return UTF_8.newEncoder().canEncode(text) ? Optional.of(text) : Optional.empty();
    }
    try {
      return Optional.of(convert(PADDING.matcher(text).replaceAll(""), type));
    } catch (ArithmeticException | DateTimeException | IllegalArgumentException bad) {
      return Optional.empty();
    }
  }

  /** Whether the text is NULL, and no bad value, in a column of this type. */
  static boolean isMissing(String text, LogicalType type) {
    return !type.isAnyOf(LogicalTypeRoot.VARCHAR, LogicalTypeRoot.VARBINARY)
        && PADDING.matcher(text).replaceAll("").matches("(?i)NA|#?N/A|NULL|\\\\N");
  }

  /** The text of the timestamp that an array of its parts stands for, if it does. */
  static Optional<String> timeOfParts(List<Node> parts) {
    if (!List.of(3, 5, 6, 7).contains(parts.size())
        || !parts.stream()
            .allMatch(p -> p != null && !p.quoted() && p.text().matches("\\d{1,9}"))) {
      return Optional.empty();
    }
    int[] n = Arrays.copyOf(parts.stream().mapToInt(p -> Integer.parseInt(p.text())).toArray(), 7);
    // The unit is millis.
    int nano = n[6] < 1000 ? n[6] * 1_000_000 : n[6];
    return Optional.of(
        "%04d-%02d-%02d %02d:%02d:%02d.%09d".formatted(n[0], n[1], n[2], n[3], n[4], n[5], nano));
  }

  private static Object convert(String text, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case TINYINT -> exact(text).byteValueExact();
      case SMALLINT -> exact(text).shortValueExact();
      case INTEGER -> exact(text).intValueExact();
      case BIGINT -> exact(text).longValueExact();
      case DECIMAL -> decimal(exact(text), (DecimalType) type);
      case FLOAT -> floating(text, Float::valueOf);
      case DOUBLE -> floating(text, Double::valueOf);
      case BOOLEAN -> {
        require(text.matches("(?i)true|false|yes|no|[tfyn10]"));
        yield text.matches("(?i)true|yes|[ty1]");
      }
      case VARBINARY -> HexFormat.of().formatHex(Base64.getDecoder().decode(text));
      case TIME_WITHOUT_TIME_ZONE -> clock(match(TIME, text)).get(ChronoField.MILLI_OF_DAY);
      case DATE -> {
        LocalDateTime time = timestamp(text, false);
        require(time.toLocalTime().equals(LocalTime.MIDNIGHT));
        yield (int) time.toLocalDate().toEpochDay();
      }
      default -> {
        LocalDateTime time =
            timestamp(text, type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE));
        yield TimestampData.fromLocalDateTime(time.with(cut(time.toLocalTime(), type)));
      }
    };
  }

  /** A number, in which any that is vast or tiny is replaced by one that is quicker to round. */
  private static BigDecimal exact(String text) {
    require(text.length() <= MAX_NUMBER_LENGTH && EXACT.matcher(text).matches());
    BigDecimal number = new BigDecimal(text);
    int magnitude = number.precision() - number.scale();
    return Math.abs(magnitude) > 50
        ? BigDecimal.valueOf(number.signum(), -50 * Integer.signum(magnitude))
        : number;
  }

  private static String decimal(BigDecimal number, DecimalType type) {
    BigDecimal rounded = number.setScale(type.getScale(), RoundingMode.HALF_UP);
    require(rounded.precision() <= type.getPrecision());
    return rounded.toPlainString();
  }

  private static Number floating(String text, Function<String, Number> parser) {
    require(text.length() <= MAX_NUMBER_LENGTH && FLOATING.matcher(text).matches());
    Number number = parser.apply(text);
    require(!Double.isInfinite(number.doubleValue()) || text.endsWith("Infinity"));
    return number;
  }

  /** The time in UTC for an instant, else in the session's zone. A bare number counts millis. */
  private static LocalDateTime timestamp(String text, boolean instant) {
    ZoneId shown = instant ? ZoneOffset.UTC : ZONE;
    LocalDateTime time;
    if (EXACT.matcher(text).matches()) {
      // An exponent that no clock needs is refused, even on zero.
      BigDecimal written = new BigDecimal(text).scaleByPowerOfTen(6);
      require(written.scale() <= MAX_NUMBER_LENGTH && written.precision() - written.scale() <= 21);
      BigDecimal seconds = exact(text).movePointLeft(3).setScale(9, RoundingMode.FLOOR);
      long nanos = seconds.remainder(BigDecimal.ONE).movePointRight(9).longValueExact();
      Instant epoch = Instant.ofEpochSecond(seconds.toBigInteger().longValueExact(), nanos);
      time = LocalDateTime.ofInstant(epoch, shown);
    } else {
      Matcher parts = match(TIMESTAMP, text);
      time = LocalDate.parse(parts.group("date")).atTime(clock(parts));
      String offset = parts.group("utc") != null ? "Z" : parts.group("offset");
      if (offset != null || instant) {
        ZoneId zone = offset == null ? ZONE : ZoneOffset.of(offset);
        time = time.atZone(zone).withZoneSameInstant(shown).toLocalDateTime();
      }
    }
    require(time.getYear() >= 0 && time.getYear() <= 9999);
    return time;
  }

  private static LocalTime clock(Matcher parts) {
    String fraction = Objects.toString(parts.group("fraction"), "") + "000000000";
    return LocalTime.parse(
        Objects.toString(parts.group("minute"), "00:00")
            + Objects.toString(parts.group("second"), ":00")
            + "."
            + fraction.substring(0, 9));
  }

  private static LocalTime cut(LocalTime time, LogicalType type) {
    int unit = (int) Math.pow(10, 9 - LogicalTypeChecks.getPrecision(type));
    return time.withNano(time.getNano() / unit * unit);
  }

  private static Matcher match(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    require(matcher.matches());
    return matcher;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException();
    }
  }

  /** The text of bytes, with half a surrogate pair, which no column takes, for an invalid one. */
  static String decode(byte[] bytes) {
    try {
      return UTF_8
          .newDecoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .replaceWith("\uDC80")
          .decode(ByteBuffer.wrap(bytes))
          .toString();
    } catch (CharacterCodingException e) {
      throw new AssertionError(e);
    }
  }
}
