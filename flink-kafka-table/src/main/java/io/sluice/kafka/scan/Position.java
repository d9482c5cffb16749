package io.sluice.kafka.scan;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.PROPS_GROUP_ID;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_MODE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_SPECIFIC_OFFSETS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_TIMESTAMP_MILLIS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_MODE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_SPECIFIC_OFFSETS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_TIMESTAMP_MILLIS;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.Topics;
import java.io.Serializable;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/** Where a scan starts or stops in each partition. */
sealed interface Position extends Serializable {
  Pattern OFFSET = Pattern.compile("\\s*partition:(\\d{1,9})\\s*,\\s*offset:(\\d{1,18})\\s*");

  record Earliest() implements Position {}

  record Latest() implements Position {}

  record Time(long epochMilli) implements Position {}

  /** This long before the scan begins. */
  record Ago(Duration duration) implements Position {}

  /**
   * @param otherwise for a partition without a committed offset; null makes that an error
   */
  record Committed(String group, @Nullable Position otherwise) implements Position {}

  /**
   * @param otherwise for the other partitions
   */
  record Offsets(Map<Integer, Long> byPartition, Position otherwise) implements Position {}

  /** Whether a later scan that stops here may find more. */
  default boolean moves() {
    return this instanceof Time time
        ? time.epochMilli() > System.currentTimeMillis()
        : !(this instanceof Offsets);
  }

  /**
   * @param wholeTopic whether to start at the earliest offsets unless the options say otherwise
   */
  static Position start(ReadableConfig options, ClientSettings client, boolean wholeTopic) {
    Position reset = reset(client);
    Optional<String> group = client.get(ConsumerConfig.GROUP_ID_CONFIG);
    if (options.getOptional(SCAN_STARTUP_MODE).isEmpty() && wholeTopic) {
      return new Earliest();
    }
    Position resume =
        group.isPresent()
            ? new Committed(group.get(), reset)
            : Objects.requireNonNullElse(reset, new Earliest());
    if (options.getOptional(SCAN_STARTUP_MODE).isEmpty()) {
      return resume;
    }
    return switch (options.get(SCAN_STARTUP_MODE)) {
      case EARLIEST_OFFSET -> new Earliest();
      case LATEST_OFFSET -> new Latest();
      case GROUP_OFFSETS ->
          new Committed(require(options, PROPS_GROUP_ID, SCAN_STARTUP_MODE), reset);
      case TIMESTAMP ->
          new Time(require(options, SCAN_STARTUP_TIMESTAMP_MILLIS, SCAN_STARTUP_MODE));
      case SPECIFIC_OFFSETS ->
          offsets(options, SCAN_STARTUP_SPECIFIC_OFFSETS, SCAN_STARTUP_MODE, resume);
    };
  }

  /** Null for a scan that does not end. */
  static @Nullable Position stop(ReadableConfig options) {
    return switch (options.get(SCAN_BOUNDED_MODE)) {
      case UNBOUNDED -> null;
      case LATEST_OFFSET -> new Latest();
      case GROUP_OFFSETS ->
          new Committed(require(options, PROPS_GROUP_ID, SCAN_BOUNDED_MODE), null);
      case TIMESTAMP ->
          new Time(require(options, SCAN_BOUNDED_TIMESTAMP_MILLIS, SCAN_BOUNDED_MODE));
      case SPECIFIC_OFFSETS ->
          offsets(options, SCAN_BOUNDED_SPECIFIC_OFFSETS, SCAN_BOUNDED_MODE, new Earliest());
    };
  }

  private static @Nullable Position reset(ClientSettings client) {
    String reset = client.get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG).orElse("earliest");
    String byDuration = "by_duration:";
    if (reset.startsWith(byDuration)) {
      try {
        return new Ago(Duration.parse(reset.substring(byDuration.length())));
      } catch (DateTimeParseException e) {
        throw unknownReset(reset);
      }
    }
    return switch (reset.toLowerCase(Locale.ROOT)) {
      case "earliest" -> new Earliest();
      case "latest" -> new Latest();
      case "none" -> null;
      default -> throw unknownReset(reset);
    };
  }

  private static ValidationException unknownReset(String reset) {
    return new ValidationException(
        "Option 'properties.auto.offset.reset' is '%s'. It can be earliest, latest, none or by_duration:<ISO-8601 duration>."
            .formatted(reset));
  }

  private static Position offsets(
      ReadableConfig options,
      ConfigOption<String> option,
      ConfigOption<?> mode,
      Position otherwise) {
    if (Topics.of(options).single().isEmpty()) {
      throw new ValidationException("Option '%s' needs a single topic.".formatted(option.key()));
    }
    Map<Integer, Long> offsets = new HashMap<>();
    for (String entry : require(options, option, mode).split(";")) {
      Matcher parts = OFFSET.matcher(entry);
      if (!parts.matches()) {
        throw new ValidationException(
            "Option '%s' has '%s'. Its form is 'partition:0,offset:42;partition:1,offset:300'."
                .formatted(option.key(), entry));
      }
      offsets.put(Integer.valueOf(parts.group(1)), Long.valueOf(parts.group(2)));
    }
    return new Offsets(offsets, otherwise);
  }

  private static <T> T require(
      ReadableConfig options, ConfigOption<T> option, ConfigOption<?> mode) {
    return options
        .getOptional(option)
        .orElseThrow(
            () ->
                new ValidationException(
                    "'%s' = '%s' needs the option '%s'."
                        .formatted(mode.key(), options.get(mode), option.key())));
  }
}
