package io.sluice.kafka.sink;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.DELIVERY_GUARANTEE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_BUFFER_FLUSH_INTERVAL;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_BUFFER_FLUSH_MAX_ROWS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TRANSACTIONAL_ID_PREFIX;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TRANSACTION_NAMING_STRATEGY;

import io.sluice.core.sink.Checkpoints;
import io.sluice.kafka.KafkaOptions;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.TableOptions;
import io.sluice.kafka.table.Topics;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A sink's options.
 *
 * @param bufferRows how many keys an upsert table gathers before it writes them; 0 for none
 */
@Internal
public record SinkSettings(
    Topics topics,
    ClientSettings client,
    DeliveryGuarantee guarantee,
    @Nullable String transactionalIdPrefix,
    TransactionNamingStrategy transactionNaming,
    boolean failOnDataLoss,
    int bufferRows,
    Duration bufferInterval)
    implements Serializable {

  /** The older name of {@code sink.delivery-guarantee}, which the stock connector still takes. */
  public static final ConfigOption<DeliveryGuarantee> SEMANTIC =
      ConfigOptions.key("sink.semantic").enumType(DeliveryGuarantee.class).noDefaultValue();

  private static final Map<String, String> PRODUCER_DEFAULTS =
      Map.of(
          ProducerConfig.SEND_BUFFER_CONFIG,
          "-1",
          // The most that a default broker allows; Flink's own default of an hour is refused.
          ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
          Long.toString(Duration.ofMinutes(15).toMillis()));

  static SinkSettings of(TableOptions table, boolean upsert) {
    ReadableConfig options = table.options();
    DeliveryGuarantee guarantee =
        options.getOptional(SEMANTIC).orElse(options.get(DELIVERY_GUARANTEE));
    String prefix = options.get(TRANSACTIONAL_ID_PREFIX);
    if (guarantee == DeliveryGuarantee.EXACTLY_ONCE && prefix == null) {
      throw new ValidationException(
          "An exactly-once sink needs the option '%s', with a name that no other sink uses."
              .formatted(TRANSACTIONAL_ID_PREFIX.key()));
    }
    int rows = options.get(SINK_BUFFER_FLUSH_MAX_ROWS);
    Duration interval = options.get(SINK_BUFFER_FLUSH_INTERVAL);
    if ((rows > 0) != (interval.toMillis() > 0) || (rows > 0 && !upsert)) {
      throw new ValidationException(
          "The options '%s' and '%s' must be set together, on a table with a PRIMARY KEY."
              .formatted(SINK_BUFFER_FLUSH_MAX_ROWS.key(), SINK_BUFFER_FLUSH_INTERVAL.key()));
    }
    return new SinkSettings(
        Topics.of(options),
        table.client().withDefaults(PRODUCER_DEFAULTS),
        guarantee,
        prefix,
        options.get(TRANSACTION_NAMING_STRATEGY),
        options.get(KafkaOptions.SINK_FAIL_ON_DATA_LOSS),
        rows,
        interval);
  }

  /** Refuses an exactly-once job whose transactions could never commit. */
  void checkCanCommit(DataStream<RowData> input) {
    if (guarantee != DeliveryGuarantee.EXACTLY_ONCE) {
      return;
    }
    Checkpoints.requireIfUnbounded(input, "An exactly-once Kafka sink");
    long interval = input.getExecutionEnvironment().getCheckpointConfig().getCheckpointInterval();
    long timeout =
        Long.parseLong(client.get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG).orElseThrow());
    if (interval >= timeout) {
      throw new ValidationException(
          ("Checkpoints are %d ms apart, but Kafka aborts a transaction after %d ms, which would lose"
                  + " its records. Lower 'execution.checkpointing.interval', or raise"
                  + " 'properties.transaction.timeout.ms' and the brokers' limit on it.")
              .formatted(interval, timeout));
    }
  }
}
