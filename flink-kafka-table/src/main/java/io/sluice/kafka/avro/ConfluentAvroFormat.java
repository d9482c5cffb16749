package io.sluice.kafka.avro;

import io.sluice.core.row.RowTarget;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.registry.RegistrySettings;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Avro records that each name their schema in a registry. */
record ConfluentAvroFormat(
    RegistrySettings registry, @Nullable String schemaText, Writing writing, TimeRules rules)
    implements PlannedFormat {

  /** How a sink comes by its schema's id. */
  record Writing(
      @Nullable String subject, boolean key, boolean autoRegister, @Nullable Integer schemaId)
      implements Serializable {

    String subjectOf(String topic) {
      return subject != null ? subject : topic + (key ? "-key" : "-value");
    }
  }

  @Override
  public void validate(RowType type, boolean forWriting) {
    Schema schema = forWriting ? schemaToWrite(type) : givenSchema();
    if (forWriting && schema != null) {
      new WritePlanner(rules)
          .root(type, IntStream.range(0, type.getFieldCount()).toArray(), schema);
    }
  }

  @Override
  public RecordDecoder decoder(RowTarget row) {
    Schema reader = givenSchema();
    return new ConfluentDecoder(
        registry, (writer, target) -> new PlannedDatum(writer, reader, target, rules), row);
  }

  @Override
  public RecordEncoder encoder(RowType type, int[] positions) {
    return new ConfluentEncoder(
        this, schemaToWrite(type), schema -> new WritePlanner(rules).root(type, positions, schema));
  }

  private @Nullable Schema givenSchema() {
    return schemaText == null
        ? null
        : AvroSchemas.parse(
            schemaText, registry.prefix() + ConfluentAvroFormatFactory.SCHEMA.key());
  }

  /** Null where only the registry knows it. */
  private @Nullable Schema schemaToWrite(RowType type) {
    boolean derives = schemaText == null && writing.autoRegister() && writing.schemaId() == null;
    return derives ? DerivedSchema.of(type, true) : givenSchema();
  }
}
