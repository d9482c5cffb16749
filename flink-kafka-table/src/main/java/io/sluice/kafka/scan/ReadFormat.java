package io.sluice.kafka.scan;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.RowTarget;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.TimePrecision;
import io.sluice.kafka.table.FormatOptions;
import io.sluice.kafka.table.TableOptions;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** The format of a source's keys or values: one of Sluice's own, or one that Flink found. */
sealed interface ReadFormat {
  /** What stands in front of the metadata keys of a value's format. */
  String METADATA_PREFIX = "value.";

  /** Makes the decoder, where the job runs. */
  interface Decoders extends Serializable {
    RecordDecoder create(
        RowTarget row, RowAssembler assembler, DeserializationSchema.InitializationContext context)
        throws Exception;
  }

  static ReadFormat of(FormatOptions format, TableOptions table) {
    return format
        .planned(table.sessionZone())
        .<ReadFormat>map(Planned::new)
        .orElseGet(
            () ->
                new Discovered(
                    table
                        .helper()
                        .discoverDecodingFormat(
                            DeserializationFormatFactory.class, format.option())));
  }

  ChangelogMode changes();

  Map<String, DataType> metadata();

  /**
   * @param metadataKeys those of {@link #metadata} that the query reads
   */
  Decoders decoders(DynamicTableSource.Context context, RowType type, List<String> metadataKeys);

  record Planned(PlannedFormat format) implements ReadFormat {
    @Override
    public ChangelogMode changes() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public Map<String, DataType> metadata() {
      return Map.of();
    }

    @Override
    public Decoders decoders(DynamicTableSource.Context context, RowType type, List<String> keys) {
      format.validate(type, false);
      PlannedFormat serializable = format;
      return (row, assembler, unused) -> serializable.decoder(row);
    }
  }

  record Discovered(DecodingFormat<DeserializationSchema<RowData>> format) implements ReadFormat {
    @Override
    public ChangelogMode changes() {
      return format.getChangelogMode();
    }

    @Override
    public Map<String, DataType> metadata() {
      return format.listReadableMetadata();
    }

    @Override
    public Decoders decoders(DynamicTableSource.Context context, RowType type, List<String> keys) {
      if (!metadata().isEmpty()) {
        format.applyReadableMetadata(keys);
      }
      // Not projected: some formats claim that they can be, and then misread their records.
      DeserializationSchema<RowData> schema =
          format.createRuntimeDecoder(context, DataTypes.of(TimePrecision.withMillis(type)));
      return (row, assembler, initialization) -> {
        schema.open(initialization);
        return new DiscoveredDecoder(schema, row, assembler, keys);
      };
    }
  }
}
