package io.sluice.query.sink;

import io.sluice.csv.CsvFiles;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.json.JsonFormatFactory;
import io.sluice.query.SinkType;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/**
 * The writer of each file sink. A column that the format cannot hold is refused here. Only Parquet
 * and ORC need Hadoop's jars.
 */
@Internal
public final class FileFormats {
  private static final String JSON_PREFIX = "json.";

  private FileFormats() {}

  public static BulkWriter.Factory<RowData> writer(
      SinkType sink, RowType type, Map<String, String> options, ZoneId zone) {
    try {
      return switch (sink) {
        case PARQUET -> ParquetFiles.writer(type, options);
        case ORC -> OrcFiles.writer(type, options);
        case CSV -> CsvFiles.writerFactory(type, options, zone);
        case JSON -> json(type, options, zone);
        case TEXT -> text(type);
        case CONSOLE, KAFKA -> throw new IllegalArgumentException(sink + " writes no files");
      };
    } catch (UnsupportedOperationException e) {
      throw new ValidationException(
          "The %s sink cannot write a column of %s. CAST it to another type."
              .formatted(sink, type.asSummaryString()),
          e);
    }
  }

  public static String extension(SinkType sink) {
    return sink == SinkType.TEXT ? ".txt" : "." + sink;
  }

  private static BulkWriter.Factory<RowData> json(
      RowType type, Map<String, String> options, ZoneId zone) {
    Configuration own = Configuration.fromMap(Map.of("timestamp-format.standard", "ISO-8601"));
    options.forEach((key, value) -> own.setString(key.substring(JSON_PREFIX.length()), value));
    JsonFormatFactory factory = new JsonFormatFactory();
    FactoryUtil.validateUnconsumedKeys(
        factory.identifier(),
        own.keySet(),
        factory.options().stream().map(ConfigOption::key).collect(Collectors.toSet()));
    PlannedFormat format =
        factory.create(new PlannedFormatFactory.Context(own, JSON_PREFIX, false, zone));
    format.validate(type, true);
    return new Lines(
        () -> format.encoder(type, IntStream.range(0, type.getFieldCount()).toArray()));
  }

  private static BulkWriter.Factory<RowData> text(RowType type) {
    if (type.getFieldCount() != 1 || !type.getTypeAt(0).is(LogicalTypeFamily.CHARACTER_STRING)) {
      throw new ValidationException(
          "The text sink writes one STRING column, but the query gives %s. Join them with CONCAT_WS, or use the csv or json sink."
              .formatted(type.asSummaryString()));
    }
    return new Lines(() -> (row, topic) -> row.isNullAt(0) ? null : row.getString(0).toBytes());
  }
}
