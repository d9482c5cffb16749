package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Connection.AVRO_PREFIX;

import io.sluice.core.infer.InferredType;
import io.sluice.kafka.avro.AvroColumns;
import io.sluice.kafka.avro.ConfluentAvroFormatFactory;
import io.sluice.kafka.catalog.TopicTables.Payload;
import io.sluice.kafka.json.RecordStart;
import io.sluice.kafka.registry.RegisteredSchema;
import io.sluice.kafka.registry.RegistryClient;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.exceptions.CatalogException;

/** Finds the columns of a topic's values: in the registry, or else in a sample of its JSON. */
record Payloads(Connection connection, String topic, Supplier<List<byte[]>> sampler) {
  private static final String DECLARE =
      "declare the columns that you need with CREATE TEMPORARY TABLE";

  Payload find() throws IOException {
    if (lookUp(client -> client.latest(topic + "-value")).orElse(null)
        instanceof RegisteredSchema.Avro latest) {
      return avro(latest);
    }
    List<byte[]> values = sampler.get();
    if (values.isEmpty()) {
      throw noColumns("it is empty. Send it a record first, or " + DECLARE, values);
    }
    JsonColumns json = new JsonColumns(values);
    InferredType row = json.row();
    List<DataTypes.Field> columns = row.fields();
    if (row.hasTooManyColumns()) {
      throw noColumns(
          "its records have more than %d different fields, so %s"
              .formatted(InferredType.MAX_COLUMNS, DECLARE),
          values);
    } else if (!columns.isEmpty()) {
      boolean framed = values.stream().anyMatch(WireFormat::isFramed);
      return new Payload(columns, json.formatOptions(), framed ? TopicTables.FRAMED_JSON : null);
    }
    OptionalInt newest =
        values.stream().filter(WireFormat::isFramed).mapToInt(WireFormat::schemaId).max();
    if (newest.isEmpty()) {
      throw noColumns(
          values.stream().anyMatch(JsonColumns::isEncodedTwice)
              ? "its records are JSON that was encoded twice. Read a field with JSON_VALUE(JSON_UNQUOTE(DECODE(`value`, 'UTF-8')), '$.name') in the database 'kafka'"
              : "its records are not JSON objects with fields. If they have another format, name it in CREATE TEMPORARY TABLE",
          values);
    } else if (connection.registry().isEmpty()) {
      throw noColumns(
          "its records are not JSON, and seem to come from a schema registry. Set the catalog's option 'schema-registry.url'",
          values);
    }
    // Its producers name their subjects by the record, not by the topic.
    RegisteredSchema schema =
        lookUp(client -> client.byId(newest.getAsInt()))
            .orElse(new RegisteredSchema.Other("unknown to the registry"));
    if (schema instanceof RegisteredSchema.Other other) {
      throw noColumns("its schema id " + newest.getAsInt() + " is " + other.what(), values);
    }
    return avro((RegisteredSchema.Avro) schema);
  }

  private Payload avro(RegisteredSchema.Avro registered) {
    Map<String, String> options = new HashMap<>(connection.registryOptions());
    options.put("format", ConfluentAvroFormatFactory.IDENTIFIER);
    options.put(
        AVRO_PREFIX + ConfluentAvroFormatFactory.SCHEMA.key(), registered.schema().toString());
    options.put(
        AVRO_PREFIX + ConfluentAvroFormatFactory.SCHEMA_ID.key(),
        Integer.toString(registered.id()));
    return new Payload(AvroColumns.of(registered.schema()), options, null);
  }

  private Optional<RegisteredSchema> lookUp(Lookup lookup) throws IOException {
    if (connection.registry().isEmpty()) {
      return Optional.empty();
    }
    try (RegistryClient client = new RegistryClient(connection.registry().get())) {
      return lookup.in(client);
    }
  }

  private CatalogException noColumns(String why, List<byte[]> values) {
    String example =
        values.stream()
            .filter(value -> value.length > 0)
            .findFirst()
            .map(value -> " A record begins: " + RecordStart.of(value))
            .orElse("");
    return new CatalogException(
        "No columns can be found for topic '%s': %s. The database 'kafka' has every topic as bytes.%s"
            .formatted(topic, why, example));
  }

  private interface Lookup {
    Optional<RegisteredSchema> in(RegistryClient client) throws IOException;
  }
}
