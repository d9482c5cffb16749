package io.sluice.kafka;

import java.time.Duration;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/**
 * The options that {@code kafka-table} has beyond those of Flink's own {@code kafka} and {@code
 * upsert-kafka} connectors, which it takes too.
 */
@PublicEvolving
public final class KafkaOptions {
  public static final ConfigOption<String> DEAD_LETTER_TOPIC =
      ConfigOptions.key("scan.dead-letter.topic")
          .stringType()
          .noDefaultValue()
          .withDescription("Where bad records go under 'scan.on-error' = 'dead-letter'.");

  public static final ConfigOption<Boolean> FAIL_ON_DATA_LOSS =
      ConfigOptions.key("scan.fail-on-data-loss")
          .booleanType()
          .defaultValue(true)
          .withDescription("Whether the job fails when retention has removed unread records.");

  public static final ConfigOption<Boolean> SINK_FAIL_ON_DATA_LOSS =
      ConfigOptions.key("sink.fail-on-data-loss")
          .booleanType()
          .defaultValue(true)
          .withDescription("Whether the job fails when Kafka has aborted a checkpoint's records.");

  public static final ConfigOption<Duration> IDLE_PARTITION_TIMEOUT =
      ConfigOptions.key("scan.idle-partition-timeout")
          .durationType()
          .defaultValue(Duration.ofSeconds(10))
          .withDescription(
              "How long a partition that is read to its end holds back the watermark; 0 for ever.");

  private KafkaOptions() {}
}
