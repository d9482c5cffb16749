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
import java.util.Properties;
import java.util.UUID;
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

  private static final int KAFKAS_POLL_RECORDS = 500;
  private static final int POLL_RECORDS_PER_PARTITION = 50;

  /** A batch takes a whole small fetch, so the next one arrives while its records are converted. */
  private static final Map<String, String> CONSUMER_DEFAULTS =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(2 << 20),
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1");

  private static final Map<String, String> BOUNDED_DEFAULTS =
      Map.of(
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

  ScanSettings stoppingAt(@Nullable Position end) {
    return new ScanSettings(
        topics, client, start, end, onError, deadLetterTopic, failOnDataLoss, idleTimeout);
  }

  /** The properties of the consumer of a reader that has this many partitions. */
  Properties consumer(int reader, int partitions) {
    // Small polls hold few bytes, but each poll goes through all the partitions.
    int pollRecords =
        Math.min(
            PartitionFetcher.BATCH_RECORDS,
            Math.max(KAFKAS_POLL_RECORDS, POLL_RECORDS_PER_PARTITION * partitions));
    Properties properties = client.toProperties();
    properties.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.toString(pollRecords));
    properties.putIfAbsent(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    String name =
        properties.getProperty(
            KafkaSourceOptions.CLIENT_ID_PREFIX.key(),
            properties.getProperty(
                ConsumerConfig.GROUP_ID_CONFIG, "KafkaSource-" + UUID.randomUUID()));
    properties.put(ConsumerConfig.CLIENT_ID_CONFIG, name + "-" + reader);
    // The user's own reset would pass over lost records in silence.
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, failOnDataLoss ? "none" : "earliest");
    return properties;
  }

  boolean commitsOnCheckpoints() {
    String option = KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key();
    return hasGroup() && Boolean.parseBoolean(client.get(option).orElse("true"));
  }

  /** Whether the scan would commit offsets for a group, in a job with or without checkpoints. */
  boolean commitsOffsets(boolean checkpointing) {
    String byTheClock = client.get(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG).orElse("");
    return (checkpointing && commitsOnCheckpoints())
        || (hasGroup() && Boolean.parseBoolean(byTheClock));
  }

  private boolean hasGroup() {
    return client.get(ConsumerConfig.GROUP_ID_CONFIG).isPresent();
  }
}
