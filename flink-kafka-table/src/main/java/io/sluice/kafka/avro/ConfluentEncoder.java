package io.sluice.kafka.avro;

import io.sluice.kafka.avro.WritePlanner.RowWriter;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.registry.RegisteredSchema;
import io.sluice.kafka.registry.RegistryClient;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Writes records with their schema's id in front, which it asks for once for each topic. */
final class ConfluentEncoder implements RecordEncoder {
  private final ConfluentAvroFormat format;
  private final @Nullable Schema given;
  private final Function<Schema, RowWriter> planner;
  private final Map<String, Plan> byTopic = new HashMap<>();
  private final Map<Integer, Plan> byId = new HashMap<>();
  private final AvroOutput out = new AvroOutput();

  private record Plan(byte[] frame, RowWriter writer) {}

  /**
   * @param given the schema to write with, or null to take one from the registry
   */
  ConfluentEncoder(
      ConfluentAvroFormat format, @Nullable Schema given, Function<Schema, RowWriter> planner) {
    this.format = format;
    this.given = given;
    this.planner = planner;
  }

  @Override
  public byte[] encode(RowData row, String topic) throws IOException {
    Plan plan = byTopic.get(topic);
    if (plan == null) {
      try (RegistryClient client = new RegistryClient(format.registry())) {
        RegisteredSchema.Avro schema = schema(client, format.writing().subjectOf(topic));
        plan = byId.computeIfAbsent(schema.id(), id -> plan(id, schema.schema()));
      }
      byTopic.put(topic, plan);
    }
    out.endAt(0);
    out.add(plan.frame());
    plan.writer().accept(row, out);
    return out.toByteArray();
  }

  private Plan plan(int id, Schema schema) {
    RowWriter writer = planner.apply(schema);
    return new Plan(
        WireFormat.frame(id), schema.getType() == Schema.Type.BYTES ? bare(writer) : writer);
  }

  /** Confluent's serializers send a record that is just bytes with no length. */
  private static RowWriter bare(RowWriter writer) {
    return (row, out) -> {
      AvroOutput withLength = new AvroOutput();
      writer.accept(row, withLength);
      byte[] bytes = withLength.toByteArray();
      int from = BinaryData.skipLong(bytes, 0);
      out.add(bytes, from, bytes.length - from);
    };
  }

  private RegisteredSchema.Avro schema(RegistryClient client, String subject) throws IOException {
    Integer id = format.writing().schemaId();
    if (id != null) {
      return avro(client.byId(id), "schema id " + id);
    } else if (given == null) {
      return avro(client.latest(subject), "the subject '" + subject + "'");
    } else if (format.writing().autoRegister()) {
      return new RegisteredSchema.Avro(client.register(subject, given), given, 0);
    }
    return avro(
        client.find(subject, given).map(found -> new RegisteredSchema.Avro(found, given, 0)),
        "'%sschema' under the subject '%s'".formatted(format.registry().prefix(), subject));
  }

  private RegisteredSchema.Avro avro(Optional<RegisteredSchema> found, String what)
      throws IOException {
    RegisteredSchema schema = found.orElse(new RegisteredSchema.Other("missing"));
    if (schema instanceof RegisteredSchema.Avro avro) {
      return avro;
    }
    throw new IOException(
        "%s was asked for %s, which is %s. This sink is set to register no schema itself."
            .formatted(format.registry(), what, ((RegisteredSchema.Other) schema).what()));
  }
}
