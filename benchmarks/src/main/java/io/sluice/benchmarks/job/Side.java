package io.sluice.benchmarks.job;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Store;
import java.io.IOException;
import java.util.Map;

/** Whose connectors a job uses. Their tables differ in that one word. */
public enum Side {
  STOCK,
  SLUICE;

  /** A table over the topic or folder, which a scan reads from its start to its present end. */
  public Ddl table(Store store, Data data, String place) throws IOException {
    Ddl table = new Ddl(data.shape().columns(), Map.of("format", data.encoding().format()));
    if (data.encoding().inFiles()) {
      return table
          .with("connector", this == STOCK ? "filesystem" : "csv-table")
          .with("path", place);
    }
    table =
        table
            .with("connector", this == STOCK ? "kafka" : "kafka-table")
            .with("topic", place)
            .with("properties.bootstrap.servers", store.kafka().bootstrapServers())
            .with("scan.startup.mode", "earliest-offset")
            .with("scan.bounded.mode", "latest-offset");
    return data.encoding() == Encoding.REGISTRY_AVRO
        ? table.with("avro-confluent.url", store.registryUrl())
        : table;
  }

  /** Makes a Kafka table an upsert table. */
  Ddl upsert(Ddl table, String key) {
    return table
        .withColumns(table.columns() + ", PRIMARY KEY (" + key + ") NOT ENFORCED")
        .without("format")
        .without("scan.startup.mode")
        .with("key.format", "json")
        .with("value.format", "json")
        .with("connector", this == STOCK ? "upsert-kafka" : "kafka-table");
  }
}
