package io.sluice.query.sink;

import io.sluice.csv.CsvFiles;
import io.sluice.query.SinkType;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.formats.parquet.utils.ParquetSchemaConverter;
import org.apache.flink.orc.OrcSplitReaderUtil;
import org.apache.flink.orc.vector.RowDataVectorizer;
import org.apache.flink.orc.writer.OrcBulkWriterFactory;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.hadoop.conf.Configuration;

/** The writer of each file sink. A column that the format cannot hold is refused here. */
@Internal
public final class FileFormats {
  private FileFormats() {}

  public static BulkWriter.Factory<RowData> writer(
      SinkType sink, RowType type, Map<String, String> options, ZoneId zone) {
    try {
      return switch (sink) {
        case PARQUET -> Hadoop.parquet(type, options);
        case ORC -> Hadoop.orc(type, options);
        case CSV -> CsvFiles.writerFactory(type, options, zone);
        case JSON ->
            new Lines(
                new JsonRowDataSerializationSchema(
                    type,
                    TimestampFormat.ISO_8601,
                    JsonFormatOptions.MapNullKeyMode.FAIL,
                    "null",
                    true,
                    false));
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

  private static BulkWriter.Factory<RowData> text(RowType type) {
    if (type.getFieldCount() != 1 || !type.getTypeAt(0).is(LogicalTypeFamily.CHARACTER_STRING)) {
      throw new ValidationException(
          "The text sink writes one STRING column, but the query gives %s. Join them with CONCAT_WS, or use the csv or json sink."
              .formatted(type.asSummaryString()));
    }
    return new Lines(row -> row.isNullAt(0) ? new byte[0] : row.getString(0).toBytes());
  }

  /** A class of its own, so that the other formats work without Hadoop's jars. */
  private static final class Hadoop {
    static BulkWriter.Factory<RowData> parquet(RowType type, Map<String, String> options) {
      Configuration config = new Configuration(false);
      options.forEach(config::set);
      ParquetSchemaConverter.convertToParquetMessageType("check", type, config);
      return ParquetRowDataBuilder.createWriterFactory(type, config, true);
    }

    static BulkWriter.Factory<RowData> orc(RowType type, Map<String, String> options) {
      // This version of ORC has no type for instants, so they are written as timestamps in UTC.
      LogicalType[] columns =
          type.getChildren().stream()
              .map(
                  column ->
                      column instanceof LocalZonedTimestampType instant
                          ? new TimestampType(instant.getPrecision())
                          : column)
              .toArray(LogicalType[]::new);
      RowType stored = RowType.of(columns, type.getFieldNames().toArray(String[]::new));
      Properties properties = new Properties();
      properties.putAll(options);
      String schema = OrcSplitReaderUtil.logicalTypeToOrcType(stored).toString();
      return new OrcBulkWriterFactory<>(
          new RowDataVectorizer(schema, columns), properties, new Configuration(false));
    }
  }
}
