package io.sluice.query.sink;

import static org.apache.flink.table.api.Expressions.lit;

import io.sluice.kafka.once.Transactions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.operations.ModifyOperation;

/** The kafka sink: a {@code kafka-table} that commits a transaction with each checkpoint. */
@Internal
public final class KafkaOutput {
  public static final String BROKERS = "properties.bootstrap.servers";
  private static final String PREFIX = "sink.transactional-id-prefix";

  /** More checkpoints than this never fail in a row before they reach the sink. */
  private static final int MAX_SKIPPED_CHECKPOINTS = 100;

  private final Map<String, String> options;

  public KafkaOutput(String topic, Map<String, String> userOptions, String queryId) {
    options = new HashMap<>(userOptions);
    Map.of(
            "connector", "kafka-table",
            "topic", topic,
            "sink.delivery-guarantee", "exactly-once",
            // These two give one transaction per checkpoint, named after it: see lostRows.
            "sink.parallelism", "1",
            "sink.transaction-naming-strategy", "INCREMENTING")
        .forEach(
            (key, value) -> {
              if (options.put(key, value) != null) {
                throw new ValidationException("The kafka sink sets '" + key + "' itself.");
              }
            });
    options.merge(PREFIX, "sluice-" + queryId, (own, unique) -> own + "-" + unique);
    if (!options.containsKey("format")) {
      options.putIfAbsent("value.format", "json");
    }
  }

  public ModifyOperation append(Table query) {
    return Inserts.into(options, query, List.of());
  }

  /** Writes each key's last change before each checkpoint and, if eager, many times a second. */
  public ModifyOperation upsert(Table query, List<String> key, boolean eager) {
    Map<String, String> keyed = new HashMap<>(options);
    keyed.putIfAbsent("key.format", "json");
    keyed.putIfAbsent("sink.buffer-flush.max-rows", String.valueOf(ChangedRows.MAX_ROWS));
    keyed.putIfAbsent(
        "sink.buffer-flush.interval", eager ? PublishingOperator.EAGER_MILLIS + " ms" : "1 d");
    if (!key.isEmpty()) {
      return Inserts.into(keyed, query, key);
    }
    keyed.put("value.fields-include", "EXCEPT_KEY");
    return Inserts.into(keyed, query.addColumns(lit("all").as("_key")), List.of("_key"));
  }

  /**
   * Whether the rows written between two checkpoints are gone. That happens when a run is killed
   * between a checkpoint and its commit, and the broker times the transaction out before the next.
   */
  public boolean lostRows(long previousCheckpoint, long checkpoint) throws IOException {
    long first = Math.max(previousCheckpoint + 1, checkpoint - MAX_SKIPPED_CHECKPOINTS);
    return Transactions.anyAborted(
        options, Objects.requireNonNull(options.get(PREFIX)), first, checkpoint);
  }
}
