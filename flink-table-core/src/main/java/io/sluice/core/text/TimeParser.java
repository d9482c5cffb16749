package io.sluice.core.text;

import io.sluice.core.row.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads text into a DATE, TIME, TIMESTAMP or TIMESTAMP_LTZ column. */
final class TimeParser {
  private static final String OUT_OF_RANGE = "it is outside the years 0000 to 9999";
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
      return parseEpoch(text, from, to);
    }
    return kind == LogicalTypeRoot.DATE
        ? "it is not a real date such as 2024-03-15"
        : "it is not a real date and time such as 2024-03-15 10:00:00 or 2024-03-15T10:00:00Z";
  }

  private @Nullable String parseEpoch(byte[] text, int from, int to) {
    EpochUnit unit = rules.epochUnit();
    if (unit == null) {
      return "a bare number has no unit; set '%s' to seconds, millis or micros, or export a spreadsheet's day numbers as dates"
          .formatted(rules.epochOption());
    }
    if (number.isLong() && Math.abs(number.unscaled()) < Long.MAX_VALUE / 1000) {
      long count = number.unscaled();
      return switch (unit) {
        case SECONDS -> storeInstant(count * 1000, 0);
        case MILLIS -> storeInstant(count, 0);
        case MICROS -> storeInstant(Math.floorDiv(count, 1000), Math.floorMod(count, 1000) * 1000);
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
