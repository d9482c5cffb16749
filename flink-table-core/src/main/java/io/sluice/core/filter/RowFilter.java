package io.sluice.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Plans a {@link Filter} as a test of rows. */
@Internal
public final class RowFilter {
  /** Flink looks a long IN list up in a hash set, which is quicker than trying each value here. */
  private static final int MAX_ALTERNATIVES = 16;

  private final List<Column> columns;
  private final RowType rowType;

  private RowFilter(List<Column> columns, RowType rowType) {
    this.columns = columns;
    this.rowType = rowType;
  }

  /**
   * A test that is false only of rows that cannot be in the answer.
   *
   * @param columns what each field of the row stands for; tests of any other column pass
   */
  public static Predicate<RowData> compile(Filter filter, List<Column> columns, RowType rowType) {
    return new RowFilter(columns, rowType).compile(filter);
  }

  private Predicate<RowData> compile(Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().map(this::compile).reduce(Predicate::and).orElse(row -> true);
    } else if (filter instanceof Filter.Or or) {
      return or.parts().size() > MAX_ALTERNATIVES
          ? row -> true
          : or.parts().stream().map(this::compile).reduce(Predicate::or).orElse(row -> false);
    }
    Filter.Test test = (Filter.Test) filter;
    // A field that is also read by itself is filled in last, so its ROW is tested.
    int field = test.column().outermostIn(columns);
    if (field < 0) {
      return row -> true;
    } else if (test.column() instanceof Column.Physical column) {
      int depth = ((Column.Physical) columns.get(field)).path().size();
      return descend(test, rowType, field, column.path().subList(depth, column.path().size()));
    }
    return descend(test, rowType, field, List.of());
  }

  private static Predicate<RowData> descend(
      Filter.Test test, RowType parent, int field, List<Integer> rest) {
    boolean ifNull = test instanceof Filter.IsNull isNull && isNull.expected();
    if (rest.isEmpty()) {
      Predicate<RowData> ofValue = testValue(test, parent.getTypeAt(field), field);
      return row -> row.isNullAt(field) ? ifNull : ofValue.test(row);
    }
    RowType type = (RowType) parent.getTypeAt(field);
    int arity = type.getFieldCount();
    Predicate<RowData> inner = descend(test, type, rest.get(0), rest.subList(1, rest.size()));
    return row -> row.isNullAt(field) ? ifNull : inner.test(row.getRow(field, arity));
  }

  private static Predicate<RowData> testValue(Filter.Test test, LogicalType type, int field) {
    if (test instanceof Filter.IsNull isNull) {
      return row -> !isNull.expected();
    } else if (test instanceof Filter.CompareText text) {
      StringData value = StringData.fromBytes(text.value().getBytes(UTF_8));
      return row -> text.operator().holds(row.getString(field).compareTo(value));
    } else if (test instanceof Filter.Contains contains) {
      BinaryStringData piece = BinaryStringData.fromBytes(contains.piece().getBytes(UTF_8));
      return row -> ((BinaryStringData) row.getString(field)).contains(piece);
    }
    return testNumber((Filter.Compare) test, type, field);
  }

  private static Predicate<RowData> testNumber(Filter.Compare test, LogicalType type, int field) {
    Filter.Operator operator = test.operator();
    if (type.is(LogicalTypeFamily.APPROXIMATE_NUMERIC)) {
      double bound = test.value().doubleValue();
      boolean isFloat = type.is(LogicalTypeRoot.FLOAT);
      return row -> {
        double value = isFloat ? row.getFloat(field) : row.getDouble(field);
        return Double.isNaN(value) || operator.holds(Double.compare(value, bound));
      };
    } else if (type instanceof DecimalType decimal
        && !DecimalData.isCompact(decimal.getPrecision())) {
      return row -> {
        DecimalData value = row.getDecimal(field, decimal.getPrecision(), decimal.getScale());
        return operator.holds(value.toBigDecimal().compareTo(test.value()));
      };
    } else if (type.is(LogicalTypeFamily.TIMESTAMP)) {
      int precision = LogicalTypeChecks.getPrecision(type);
      // By whole milliseconds, so the one in which the bound falls passes.
      long low = Math.max(test.lowest(0), Long.MIN_VALUE + 1) - 1;
      return within(
          low, test.highest(0), row -> row.getTimestamp(field, precision).getMillisecond());
    }
    int scale = type instanceof DecimalType decimal ? decimal.getScale() : 0;
    return within(test.lowest(scale), test.highest(scale), wholeNumber(type, field));
  }

  private static Predicate<RowData> within(long low, long high, ToLongFunction<RowData> getter) {
    return row -> {
      long value = getter.applyAsLong(row);
      return value >= low && value <= high;
    };
  }

  private static ToLongFunction<RowData> wholeNumber(LogicalType type, int field) {
    if (type instanceof DecimalType decimal) {
      return row ->
          row.getDecimal(field, decimal.getPrecision(), decimal.getScale()).toUnscaledLong();
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> row -> row.getBoolean(field) ? 1 : 0;
      case TINYINT -> row -> row.getByte(field);
      case SMALLINT -> row -> row.getShort(field);
      case BIGINT -> row -> row.getLong(field);
      default -> row -> row.getInt(field);
    };
  }
}
