package io.sluice.kafka.sink;

import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.table.FormatOptions;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.TableOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.types.RowKind;

/** The format of a sink's keys or values: one of Sluice's own, or one that Flink found. */
sealed interface WriteFormat {

  /** Makes the encoder, where the job runs. */
  interface Encoders extends Serializable {
    RecordEncoder create(SerializationSchema.InitializationContext context) throws Exception;
  }

  static WriteFormat of(FormatOptions format, TableOptions table) {
    Optional<PlannedFormat> planned = format.planned(table.sessionZone());
    return planned.isPresent()
        ? new Planned(planned.get())
        : new Discovered(
            table
                .helper()
                .discoverEncodingFormat(SerializationFormatFactory.class, format.option()));
  }

  ChangelogMode changes();

  Encoders encoders(DynamicTableSink.Context context, RecordLayout.Part part);

  record Planned(PlannedFormat format) implements WriteFormat {
    @Override
    public ChangelogMode changes() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public Encoders encoders(DynamicTableSink.Context context, RecordLayout.Part part) {
      format.validate(part.type(), true);
      PlannedFormat serializable = format;
      return unused -> serializable.encoder(part.type(), part.positions());
    }
  }

  record Discovered(EncodingFormat<SerializationSchema<RowData>> format) implements WriteFormat {
    @Override
    public ChangelogMode changes() {
      return format.getChangelogMode();
    }

    @Override
    public Encoders encoders(DynamicTableSink.Context context, RecordLayout.Part part) {
      SerializationSchema<RowData> schema =
          format.createRuntimeEncoder(context, DataTypes.of(part.type()));
      boolean insertOnly = changes().containsOnly(RowKind.INSERT);
      return initialization -> {
        schema.open(initialization);
        RowData.FieldGetter[] getters = new RowData.FieldGetter[part.columns().size()];
        Arrays.setAll(
            getters,
            i ->
                RowData.createFieldGetter(
                    part.type().getTypeAt(i).copy(true), part.columns().get(i)));
        return (row, topic) -> {
          GenericRowData own =
              new GenericRowData(insertOnly ? RowKind.INSERT : row.getRowKind(), getters.length);
          for (int i = 0; i < getters.length; i++) {
            own.setField(i, getters[i].getFieldOrNull(row));
          }
          return schema.serialize(own);
        };
      };
    }
  }
}
