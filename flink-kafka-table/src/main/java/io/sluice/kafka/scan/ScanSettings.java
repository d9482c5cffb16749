package io.sluice.kafka.scan;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_MODE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_TOPIC_PARTITION_DISCOVERY;

import io.sluice.core.scan.OnError;
import io.sluice.kafka.KafkaOptions;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.FormatOptions;
import io.sluice.kafka.table.TableOptions;
import io.sluice.kafka.table.Topics;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A source's options.
 *
 * @param stop null for a scan that does not end
 * @param deadLetterTopic null unless bad records go there
 * @param idleTimeout zero if partitions never count as idle
 */
record ScanSettings(
    Topics topics,
    ClientSettings client,
    Position start,
    @Nullable Position stop,
    OnError onError,
    @Nullable String deadLetterTopic,
    boolean failOnDataLoss,
    Duration idleTimeout)
    implements Serializable {

  /** A poll takes a whole small fetch, so the next one arrives while its records are converted. */
  private static final Map<String, String> CONSUMER_DEFAULTS =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "10000",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(2 << 20),
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1");

  private static final Map<String, String> BOUNDED_DEFAULTS =
      Map.of(
          // The last fetch finds nothing, and closing the consumer waits for it.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "1",
          // Flink reports these metrics too, and Kafka's reporters take long to start and to end.
          ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG, "",
          ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");

  static ScanSettings of(TableOptions table, boolean upsert, boolean batch) {
    ReadableConfig options = table.options();
    boolean snapshot = batch && options.getOptional(SCAN_BOUNDED_MODE).isEmpty();
    Position stop = snapshot ? new Position.Latest() : Position.stop(options);
    ClientSettings client =
        table
            .client()
            .withDefaults(CONSUMER_DEFAULTS)
            .with(
                Map.of(
                    KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
                    Long.toString(options.get(SCAN_TOPIC_PARTITION_DISCOVERY).toMillis())));
    if (stop != null) {
      client = client.withDefaults(BOUNDED_DEFAULTS);
    }
    if (snapshot) {
      client = client.with(Map.of(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false"));
    }
    boolean ignoreParseErrors =
        table.valueFormat().ignoresParseErrors()
            || table.keyFormat().filter(FormatOptions::ignoresParseErrors).isPresent();
    OnError onError = OnError.of(options, ignoreParseErrors, KafkaOptions.DEAD_LETTER_TOPIC);
    Topics topics = Topics.of(options);
    return new ScanSettings(
        topics,
        client,
        Position.start(options, client, snapshot || upsert),
        stop,
        onError,
        onError == OnError.DEAD_LETTER ? deadLetterTopic(options, topics) : null,
        options.get(KafkaOptions.FAIL_ON_DATA_LOSS),
        idleTimeout(table));
  }

  private static String deadLetterTopic(ReadableConfig options, Topics topics) {
    String topic = options.get(KafkaOptions.DEAD_LETTER_TOPIC);
    if (topics.matcher().test(topic)) {
      throw new ValidationException(
          "Option '%s' is '%s', which this table reads, so its dead letters would come round again."
              .formatted(KafkaOptions.DEAD_LETTER_TOPIC.key(), topic));
    }
    return topic;
  }

  /** Flink's own time-outs, where the user has set one, take the place of ours. */
  private static Duration idleTimeout(TableOptions table) {
    ReadableConfig session = table.context().getConfiguration();
    boolean flinkDecides =
        table.options().getOptional(FactoryUtil.SOURCE_IDLE_TIMEOUT).isPresent()
            || session
                .getOptional(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT)
                .isPresent();
    return table
        .options()
        .getOptional(KafkaOptions.IDLE_PARTITION_TIMEOUT)
        .orElse(flinkDecides ? Duration.ZERO : KafkaOptions.IDLE_PARTITION_TIMEOUT.defaultValue());
  }

  boolean bounded() {
    return stop != null;
  }

  /** Whether the scan would commit offsets for a group, in a job with or without checkpoints. */
  boolean commitsOffsets(boolean checkpointing) {
    String onCheckpoint = KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key();
    return client.get(ConsumerConfig.GROUP_ID_CONFIG).isPresent()
        && ((checkpointing && Boolean.parseBoolean(client.get(onCheckpoint).orElse("true")))
            || Boolean.parseBoolean(
                client.get(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG).orElse("")));
  }
}
