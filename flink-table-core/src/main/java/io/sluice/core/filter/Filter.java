package io.sluice.core.filter;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * A condition that every row of the answer meets. It may let more through than the query's own,
 * which Flink checks again; so whatever is in doubt becomes {@link #ALL}.
 */
@Internal
public sealed interface Filter extends Serializable {
  Filter ALL = new And(List.of());

  static Filter and(List<Filter> parts) {
    List<Filter> flat = new ArrayList<>();
    parts.forEach(part -> flat.addAll(part instanceof And and ? and.parts() : List.of(part)));
    return flat.size() == 1 ? flat.get(0) : new And(List.copyOf(flat));
  }

  static Filter or(List<Filter> parts) {
    List<Filter> flat = new ArrayList<>();
    parts.forEach(part -> flat.addAll(part instanceof Or or ? or.parts() : List.of(part)));
    return flat.contains(ALL) ? ALL : new Or(List.copyOf(flat));
  }

  /** This filter without its tests of other columns than these. */
  default Filter restrictedTo(Predicate<Column> columns) {
    if (this instanceof And and) {
      return and(and.parts().stream().map(part -> part.restrictedTo(columns)).toList());
    } else if (this instanceof Or or) {
      return or(or.parts().stream().map(part -> part.restrictedTo(columns)).toList());
    }
    return columns.test(((Test) this).column()) ? this : ALL;
  }

  default Set<Column> columns() {
    if (this instanceof Test test) {
      return Set.of(test.column());
    }
    List<Filter> parts = this instanceof And and ? and.parts() : ((Or) this).parts();
    return parts.stream().flatMap(part -> part.columns().stream()).collect(Collectors.toSet());
  }

  record And(List<Filter> parts) implements Filter {}

  record Or(List<Filter> parts) implements Filter {}

  /** A test of one column. Only {@link IsNull} is ever true of NULL. */
  sealed interface Test extends Filter {
    Column column();
  }

  record IsNull(Column column, boolean expected) implements Test {}

  /**
   * Compares a number, a boolean (0 or 1), a date (days), or a time or timestamp (milliseconds).
   */
  record Compare(Column column, Operator operator, BigDecimal value) implements Test {
    private static final BigDecimal LOWEST = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal HIGHEST = BigDecimal.valueOf(Long.MAX_VALUE);

    /** The lowest count of units of this scale that passes. */
    public long lowest(int scale) {
      return switch (operator) {
        case LT, LE -> Long.MIN_VALUE;
        case EQ, GE -> units(scale, RoundingMode.CEILING, 0);
        case GT -> units(scale, RoundingMode.FLOOR, 1);
      };
    }

    /** The highest count of units of this scale that passes. */
    public long highest(int scale) {
      return switch (operator) {
        case GT, GE -> Long.MAX_VALUE;
        case EQ, LE -> units(scale, RoundingMode.FLOOR, 0);
        case LT -> units(scale, RoundingMode.CEILING, -1);
      };
    }

    private long units(int scale, RoundingMode rounding, int step) {
      BigDecimal units = value.movePointRight(scale).setScale(0, rounding);
      return units.add(BigDecimal.valueOf(step)).max(LOWEST).min(HIGHEST).longValue();
    }
  }

  /** Compares text by its UTF-8 bytes. */
  record CompareText(Column column, Operator operator, String value) implements Test {}

  record Contains(Column column, String piece) implements Test {}

  enum Operator {
    LT,
    LE,
    EQ,
    GE,
    GT;

    /** Whether a value passes, given the sign of its comparison with the operand. */
    public boolean holds(int comparison) {
      return switch (this) {
        case LT -> comparison < 0;
        case LE -> comparison <= 0;
        case EQ -> comparison == 0;
        case GE -> comparison >= 0;
        case GT -> comparison > 0;
      };
    }

    Operator mirrored() {
      return values()[values().length - 1 - ordinal()];
    }
  }
}
