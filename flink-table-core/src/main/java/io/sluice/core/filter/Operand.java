package io.sluice.core.filter;

import io.sluice.core.filter.Filter.Operator;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * A column in a comparison.
 *
 * @param stored the column's own type
 * @param seen its type after casts that keep its value
 */
record Operand(Column column, LogicalType stored, LogicalType seen) {
  /** More than the rounding of any conversion between FLOAT, DOUBLE and exact numbers. */
  private static final BigDecimal FLOATING_SLACK = new BigDecimal("1e-6");

  Optional<Operand> castTo(LogicalType target) {
    return keepsValue(target) ? Optional.of(new Operand(column, stored, target)) : Optional.empty();
  }

  private boolean keepsValue(LogicalType target) {
    if (seen.copy(true).equals(target.copy(true))) {
      return true;
    } else if (seen.is(LogicalTypeRoot.VARCHAR) && target.is(LogicalTypeRoot.VARCHAR)) {
      return LogicalTypeChecks.getLength(target) == VarCharType.MAX_LENGTH;
    } else if (seen.is(LogicalTypeFamily.TIMESTAMP) && target.is(LogicalTypeFamily.TIMESTAMP)) {
      return precision(target) >= precision(seen)
          && (target.is(seen.getTypeRoot())
              || seen.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE));
    } else if (seen.is(LogicalTypeFamily.EXACT_NUMERIC)
        && target.is(LogicalTypeFamily.EXACT_NUMERIC)) {
      return (target.is(LogicalTypeRoot.DECIMAL) || !seen.is(LogicalTypeRoot.DECIMAL))
          && scale(target) >= scale(seen)
          && precision(target) - scale(target) >= precision(seen) - scale(seen);
    }
    return seen.is(LogicalTypeFamily.NUMERIC) && target.is(LogicalTypeRoot.DOUBLE);
  }

  Filter contains(String piece) {
    return stored.is(LogicalTypeRoot.VARCHAR) ? new Filter.Contains(column, piece) : Filter.ALL;
  }

  Filter compare(Operator operator, Object literal, ZoneId zone) {
    if (literal instanceof String text && stored.is(LogicalTypeRoot.VARCHAR)) {
      return new Filter.CompareText(column, operator, text);
    } else if (literal instanceof Number number && stored.is(LogicalTypeFamily.NUMERIC)) {
      return compareNumber(operator, number);
    } else if (literal instanceof Boolean flag && stored.is(LogicalTypeRoot.BOOLEAN)) {
      return exactly(operator, flag ? BigDecimal.ONE : BigDecimal.ZERO);
    } else if (literal instanceof LocalDate date && stored.is(LogicalTypeRoot.DATE)) {
      return exactly(operator, BigDecimal.valueOf(date.toEpochDay()));
    } else if (literal instanceof Instant instant && stored.is(LogicalTypeFamily.TIMESTAMP)) {
      // An instant that is cast to a local time and back may have moved by a change of clocks.
      return holdsInstants() && !seen.is(stored.getTypeRoot())
          ? Filter.ALL
          : compareAcrossZone(operator, instant, zone, holdsInstants() ? 0 : 1);
    } else if (literal instanceof LocalDateTime time && stored.is(LogicalTypeFamily.TIMESTAMP)) {
      return compareAcrossZone(
          operator, time.toInstant(ZoneOffset.UTC), zone, holdsInstants() ? -1 : 0);
    }
    return Filter.ALL;
  }

  private Filter compareNumber(Operator operator, Number number) {
    boolean floating = number instanceof Double || number instanceof Float;
    if (floating && !Double.isFinite(number.doubleValue())) {
      return Filter.ALL;
    }
    BigDecimal value = new BigDecimal(number.toString());
    if (!floating && seen.is(LogicalTypeFamily.EXACT_NUMERIC)) {
      return exactly(operator, value);
    }
    BigDecimal slack = value.abs().multiply(FLOATING_SLACK).add(new BigDecimal(Float.MIN_NORMAL));
    return roughly(operator, value.subtract(slack), value.add(slack));
  }

  private boolean holdsInstants() {
    return stored.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
  }

  /**
   * Near a change of clocks, either of two offsets may apply.
   *
   * @param direction 1 to add the zone's offset to the time, -1 to take it off, 0 for neither
   */
  private Filter compareAcrossZone(Operator operator, Instant time, ZoneId zone, long direction) {
    Duration margin = Duration.ofDays(2);
    int before = zone.getRules().getOffset(time.minus(margin)).getTotalSeconds();
    int after = zone.getRules().getOffset(time.plus(margin)).getTotalSeconds();
    BigDecimal first = millis(time.plusSeconds(direction * before));
    BigDecimal second = millis(time.plusSeconds(direction * after));
    return first.equals(second)
        ? exactly(operator, first)
        : roughly(operator, first.min(second), first.max(second));
  }

  private Filter exactly(Operator operator, BigDecimal value) {
    return new Filter.Compare(column, operator, value);
  }

  /** A comparison with a value that is only known to lie between two others. */
  private Filter roughly(Operator operator, BigDecimal low, BigDecimal high) {
    return switch (operator) {
      case LT, LE -> exactly(Operator.LE, high);
      case GT, GE -> exactly(Operator.GE, low);
      case EQ -> Filter.and(List.of(exactly(Operator.GE, low), exactly(Operator.LE, high)));
    };
  }

  private static BigDecimal millis(Instant instant) {
    return BigDecimal.valueOf(instant.getEpochSecond(), -3)
        .add(BigDecimal.valueOf(instant.getNano(), 6));
  }

  private static int precision(LogicalType type) {
    return LogicalTypeChecks.getPrecision(type);
  }

  private static int scale(LogicalType type) {
    return LogicalTypeChecks.getScale(type);
  }
}
