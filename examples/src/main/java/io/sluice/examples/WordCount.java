package io.sluice.examples;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * Counts the space-separated words of a topic, which the Kafka catalog offers with no DDL, and
 * upserts {@code {"word": ..., "total": ...}} into another topic.
 */
public final class WordCount {
  private WordCount() {}

  public static void main(String[] args) {
    if (args.length != 4 || !List.of("snapshot", "stream").contains(args[2])) {
      throw new IllegalArgumentException("Arguments: BROKERS TOPIC snapshot|stream OUTPUT_TOPIC");
    }
    // Not awaited: a job that is uploaded over REST has no client to wait in.
    submit(args[0], args[1], args[2].equals("stream"), args[3]);
  }

  static TableResult submit(String brokers, String topic, boolean stream, String outputTopic) {
    TableEnvironment tables =
        TableEnvironment.create(
            stream ? EnvironmentSettings.inStreamingMode() : EnvironmentSettings.inBatchMode());
    Map<String, String> catalog =
        Map.of("type", "kafka", "properties.bootstrap.servers", brokers, "stream", "" + stream);
    tables.createCatalog("kafka", CatalogDescriptor.of("kafka", Configuration.fromMap(catalog)));

    TableDescriptor totals =
        TableDescriptor.forConnector("kafka-table")
            .schema(
                Schema.newBuilder()
                    .column("word", DataTypes.STRING().notNull())
                    .column("total", DataTypes.BIGINT())
                    .primaryKey("word")
                    .build())
            .option("properties.bootstrap.servers", brokers)
            .option("topic", outputTopic)
            .option("key.format", "json")
            .option("value.format", "json")
            .build();

    return tables
        .sqlQuery(
            """
            SELECT word, COUNT(*) AS total
            FROM kafka.kafka.%s CROSS JOIN UNNEST(SPLIT(DECODE(`value`, 'UTF-8'), ' ')) AS words(word)
            WHERE word <> ''
            GROUP BY word"""
                .formatted(EncodingUtils.escapeIdentifier(topic)))
        .executeInsert(totals);
  }
}
