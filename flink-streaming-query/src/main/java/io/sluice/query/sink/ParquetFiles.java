package io.sluice.query.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.formats.parquet.ParquetBuilder;
import org.apache.flink.formats.parquet.ParquetWriterFactory;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.formats.parquet.utils.ParquetSchemaConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Parquet files with the schema and the options of Flink's format. */
record ParquetFiles(RowType type, Map<String, String> options) implements ParquetBuilder<RowData> {

  static BulkWriter.Factory<RowData> writer(RowType type, Map<String, String> options) {
    ParquetFiles files = new ParquetFiles(type, Map.copyOf(options));
    // Refuses a type that Parquet lacks before the job starts.
    files.schema();
    return new ParquetWriterFactory<>(files);
  }

  @Override
  public ParquetWriter<RowData> createWriter(OutputFile file) throws IOException {
    Configuration config = config();
    return new ParquetRowDataBuilder(file, type, true) {
      @Override
      protected WriteSupport<RowData> getWriteSupport(Configuration unused) {
        return new Rows(type, schema());
      }
    }.withCompressionCodec(
            CompressionCodecName.fromConf(config.get(ParquetOutputFormat.COMPRESSION, "SNAPPY")))
        .withRowGroupSize(ParquetOutputFormat.getLongBlockSize(config))
        .withPageSize(ParquetOutputFormat.getPageSize(config))
        .withDictionaryPageSize(ParquetOutputFormat.getDictionaryPageSize(config))
        .withMaxPaddingSize(
            config.getInt(
                ParquetOutputFormat.MAX_PADDING_BYTES, ParquetWriter.MAX_PADDING_SIZE_DEFAULT))
        .withDictionaryEncoding(ParquetOutputFormat.getEnableDictionary(config))
        .withValidation(ParquetOutputFormat.getValidation(config))
        .withWriterVersion(ParquetOutputFormat.getWriterVersion(config))
        .withConf(config)
        .build();
  }

  private MessageType schema() {
    MessageType schema =
        ParquetSchemaConverter.convertToParquetMessageType("flink_schema", type, config());
    return new MessageType(schema.getName(), withLocalTimes(schema).asGroupType().getFields());
  }

  /** Flink 2.2's ParquetSchemaConverter marks a TIME as one in UTC, though it has no zone. */
  private static Type withLocalTimes(Type type) {
    if (type instanceof GroupType group) {
      return group.withNewFields(
          group.getFields().stream().map(ParquetFiles::withLocalTimes).toList());
    }
    return type.getLogicalTypeAnnotation() instanceof TimeLogicalTypeAnnotation time
        ? type.asPrimitiveType()
            .withLogicalTypeAnnotation(LogicalTypeAnnotation.timeType(false, time.getUnit()))
        : type;
  }

  private Configuration config() {
    Configuration config = new Configuration(false);
    options.forEach(config::set);
    return config;
  }

  private static final class Rows extends WriteSupport<RowData> {
    private final RowType type;
    private final MessageType schema;
    private @Nullable ParquetRows rows;

    Rows(RowType type, MessageType schema) {
      this.type = type;
      this.schema = schema;
    }

    @Override
    @SuppressWarnings("deprecation") // The only one that is abstract.
    public WriteContext init(Configuration config) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer out) {
      rows = new ParquetRows(type, schema, out);
    }

    @Override
    public void write(RowData row) {
      requireNonNull(rows).write(row);
    }
  }
}
