package io.sluice.core.text;

import io.sluice.core.row.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads text into a DATE, TIME, TIMESTAMP or TIMESTAMP_LTZ column. */
final class TimeParser {
  private static final String OUT_OF_RANGE = "it is outside the years 0000 to 9999";
  private static final String DAYS_IN_TEXT =
      "declare the column as INT and add it to its first day with TIMESTAMPADD, or export a"
          + " spreadsheet's day numbers as dates";
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long SECONDS_PER_DAY = TimeText.MILLIS_PER_DAY / 1000;

  /** In any unit, a smaller number is a time before 1974, which is seldom what was meant. */
  private static final double LEAST_LIKELY_COUNT = 1e8;

  private static final BigInteger NANOS_PER_MILLI = BigInteger.valueOf(1_000_000);

  private final Target target;
  private final TimeRules rules;
  private final ZoneRules zone;
  private final LogicalTypeRoot kind;
  private final TimeText time = new TimeText();
  private final NumberText number = new NumberText();

  TimeParser(Target target, TimeRules rules) {
    this.target = target;
    this.rules = rules;
    zone = rules.zone().getRules();
    kind = target.type().getTypeRoot();
  }

  @Nullable String parseTime(byte[] text, int from, int to) {
    if (!time.scanTime(text, from, to) || time.hasOffset()) {
      return "it is not a time of day such as 10:00:00";
    }
    target.setTime((int) time.localMilli());
    return null;
  }

  @Nullable String parseTimestamp(byte[] text, int from, int to) {
    if (time.scanTimestamp(text, from, to)) {
      return time.hasOffset()
          ? storeInstant(time.epochMilli(), time.nanoOfMilli())
          : storeLocal(time.localMilli(), time.nanoOfMilli());
    }
    if (number.scan(text, from, to)) {
      return parseEpoch(text, from, to, DAYS_IN_TEXT);
    }
    return kind == LogicalTypeRoot.DATE
        ? "it is not a real date such as 2024-03-15"
        : "it is not a real date and time such as 2024-03-15 10:00:00 or 2024-03-15T10:00:00Z";
  }

  /** For what its format calls a number. */
  @Nullable String parseNumber(byte[] text, int from, int to) {
    if (!number.scan(text, from, to)) {
      return parseTimestamp(text, from, to);
    } else if (kind != LogicalTypeRoot.DATE) {
      return parseEpoch(text, from, to, "declare the column as DATE");
    }
    BigDecimal value = number.value(text, from, to);
    double days = value.doubleValue();
    boolean whole = number.isLong() || value.stripTrailingZeros().scale() <= 0;
    return whole && days >= FIRST_DAY && days <= LAST_DAY
        ? storeDays((int) days)
        : parseEpoch(text, from, to, "declare the column as DOUBLE");
  }

  /** Only in seconds is a number as small as this ever a midnight, other than that of day 0. */
  private @Nullable String storeDays(int days) {
    if (rules.epochUnit() != EpochUnit.SECONDS
        || days == 0
        || storeInstant(days * 1000L, 0) != null) {
      target.setDate(days);
    } else if (Math.abs(days) < SECONDS_PER_DAY) {
      target.clear();
      return "it may count days or seconds; for days remove '%s', and for seconds declare the column as TIMESTAMP"
          .formatted(rules.epochOption());
    }
    return null;
  }

  /**
   * @param forDays what would help if the number counts days
   */
  private @Nullable String parseEpoch(byte[] text, int from, int to, String forDays) {
    EpochUnit unit = rules.epochUnit();
    String problem = unit == null ? "a bare number has no unit" : storeCount(text, from, to, unit);
    if (problem == null) {
      return null;
    }
    double size = Math.abs(number.value(text, from, to).doubleValue());
    if (unit != null && (size >= LEAST_LIKELY_COUNT || kind != LogicalTypeRoot.DATE)) {
      return problem;
    } else if (size >= LEAST_LIKELY_COUNT) {
      return "%s; set '%s' to seconds, millis, micros or nanos (this looks like %s)"
          .formatted(problem, rules.epochOption(), likelyUnit(size));
    }
    String likely =
        size <= LAST_DAY
            ? "if it counts days, " + forDays
            : "for a date such as 20240315, declare the column as STRING and use TO_DATE with 'yyyyMMdd'";
    return unit != null
        ? "in %s it is no midnight; %s".formatted(unit, likely)
        : "%s; %s; only for a time near 1970, set '%s'"
            .formatted(problem, likely, rules.epochOption());
  }

  /** The unit that makes the number a time between 1973 and 5138. */
  private static EpochUnit likelyUnit(double size) {
    int thousands = (int) Math.min(3, Math.log10(size / LEAST_LIKELY_COUNT) / 3);
    return EpochUnit.values()[thousands];
  }

  private @Nullable String storeCount(byte[] text, int from, int to, EpochUnit unit) {
    if (number.isLong()
        && (unit == EpochUnit.NANOS || Math.abs(number.unscaled()) < Long.MAX_VALUE / 1000)) {
      long count = number.unscaled();
      return switch (unit) {
        case SECONDS -> storeInstant(count * 1000, 0);
        case MILLIS -> storeInstant(count, 0);
        case MICROS -> storeInstant(Math.floorDiv(count, 1000), Math.floorMod(count, 1000) * 1000);
        case NANOS ->
            storeInstant(Math.floorDiv(count, 1_000_000), Math.floorMod(count, 1_000_000));
      };
    }
    BigDecimal nanos = number.value(text, from, to).scaleByPowerOfTen(unit.nanoDigits());
    if (nanos.precision() - nanos.scale() > 21 || nanos.scale() > NumberText.MAX_LENGTH) {
      return OUT_OF_RANGE;
    }
    BigInteger whole = nanos.setScale(0, RoundingMode.FLOOR).toBigInteger();
    BigInteger part = whole.mod(NANOS_PER_MILLI);
    return storeInstant(whole.subtract(part).divide(NANOS_PER_MILLI).longValue(), part.intValue());
  }

  private @Nullable String storeInstant(long epochMilli, int nano) {
    if (kind == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
      return store(epochMilli, nano);
    }
    ZoneOffset offset = zone.getOffset(Instant.ofEpochMilli(epochMilli));
    return store(epochMilli + offset.getTotalSeconds() * 1000L, nano);
  }

  private @Nullable String storeLocal(long localMilli, int nano) {
    if (kind != LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
      return store(localMilli, nano);
    }
    // Around a change of clocks this is the offset before it, which is what CAST takes.
    ZoneOffset offset =
        zone.isFixedOffset()
            ? zone.getOffset(Instant.EPOCH)
            : zone.getOffset(TimestampData.fromEpochMillis(localMilli).toLocalDateTime());
    return store(localMilli - offset.getTotalSeconds() * 1000L, nano);
  }

  private @Nullable String store(long milli, int nano) {
    if (kind != LogicalTypeRoot.DATE) {
      return target.setTimestamp(milli, nano) ? null : OUT_OF_RANGE;
    }
    long day = milli / TimeText.MILLIS_PER_DAY;
    if (day * TimeText.MILLIS_PER_DAY != milli || nano != 0) {
      return "it has a time of day; declare the column as TIMESTAMP";
    }
    if (!Target.fitsCalendar(milli)) {
      return OUT_OF_RANGE;
    }
    target.setDate((int) day);
    return null;
  }
}
