package io.sluice.kafka.json;

import io.sluice.core.row.RowTarget;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.RecordEncoder;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** The {@code json} format with its options. */
record JsonFormat(Reading reading, Writing writing) implements PlannedFormat {

  /**
   * @param prefix what stands in front of this format's options, for messages
   */
  record Reading(TimeRules timeRules, boolean failOnMissingField, String prefix)
      implements Serializable {}

  /**
   * @param timesByColumn for columns such as {@code buyer.born}, in place of {@code times}
   */
  record Writing(
      TimeSpelling times,
      Map<String, TimeSpelling> timesByColumn,
      boolean ignoreNullFields,
      NullKeyMode nullKeyMode,
      String nullKeyLiteral,
      String prefix)
      implements Serializable {

    TimeSpelling timesOf(String column) {
      return timesByColumn.getOrDefault(column, times);
    }
  }

  enum NullKeyMode {
    FAIL,
    DROP,
    LITERAL
  }

  enum TimeStandard {
    SQL,
    ISO_8601;

    @Override
    public String toString() {
      return name().replace('_', '-');
    }
  }

  @Override
  public void validate(RowType type, boolean isWriting) {
    for (RowType.RowField column : type.getFields()) {
      if (LogicalTypeChecks.hasNested(column.getType(), part -> !supports(part))) {
        throw new ValidationException(
            "The json format cannot hold column '%s' of type %s. The keys of a map must be strings."
                .formatted(column.getName(), column.getType().asSummaryString()));
      }
    }
  }

  private static boolean supports(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case ROW, ARRAY -> true;
      case MAP, MULTISET -> type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING);
      default -> TextParser.supports(type);
    };
  }

  @Override
  public RecordDecoder decoder(RowTarget row) {
    return new JsonDecoder(row, reading);
  }

  @Override
  public RecordEncoder encoder(RowType type, int[] positions) {
    return new JsonEncoder(type, positions, writing);
  }
}
