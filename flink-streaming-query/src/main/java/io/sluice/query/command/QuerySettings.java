package io.sluice.query.command;

import io.sluice.query.OutputMode;
import io.sluice.query.SinkType;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import io.sluice.script.ClientProperties;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.flink.util.TimeUtils;

/** Settings as text, and the query that they describe. */
final class QuerySettings {
  static final String CSV = "csv-option.";
  private static final String KAFKA = "kafka.";
  private static final String SINK = "sink.";
  private static final String FLINK = "flink.";
  static final List<String> PREFIXES = List.of(KAFKA, CSV, SINK, FLINK);

  private final Map<String, String> values;

  QuerySettings(Map<String, String> values) {
    this.values = values;
  }

  OutputMode outputMode() {
    return choice("output-mode", OutputMode.values()).orElse(OutputMode.APPEND);
  }

  Trigger trigger() {
    return choice("trigger", Trigger.values()).orElse(Trigger.MICROBATCH);
  }

  StreamingQuery toQuery(Map<String, String> flinkDefaults) {
    StreamingQuery query = script().outputMode(outputMode()).trigger(trigger());
    duration("duration").ifPresent(duration -> query.trigger(trigger(), duration));
    duration("watermark").ifPresent(query::watermark);
    choice("sink", SinkType.values()).ifPresent(query::sink);
    text("kafka").ifPresent(query::kafka);
    text("registry").ifPresent(url -> query.kafkaOption("schema-registry.url", url));
    text("kafka-config")
        .ifPresent(file -> ClientProperties.asOptions(Path.of(file)).forEach(query::kafkaOption));
    text("csv").map(Path::of).ifPresent(query::csv);
    text("path").ifPresent(query::path);
    text("topic").ifPresent(query::topic);
    text("brokers").ifPresent(query::brokers);
    text("checkpoint-location").ifPresent(query::checkpointLocation);
    withPrefix(KAFKA, query::kafkaOption);
    withPrefix(CSV, query::csvOption);
    withPrefix(SINK, query::sinkOption);
    flinkDefaults.forEach(query::config);
    withPrefix(FLINK, query::config);
    return query;
  }

  private StreamingQuery script() {
    if (values.containsKey("sql") == values.containsKey("file")) {
      throw new IllegalArgumentException("Give the query either with -e SQL or with -f FILE.");
    }
    return text("sql")
        .map(StreamingQuery::sql)
        .orElseGet(() -> StreamingQuery.sql(Path.of(text("file").orElseThrow())));
  }

  private Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key));
  }

  private <E extends Enum<E>> Optional<E> choice(String key, E[] choices) {
    return text(key)
        .map(
            text ->
                Arrays.stream(choices)
                    .filter(choice -> choice.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "The %s is '%s', but must be one of %s."
                                    .formatted(key, text, Arrays.toString(choices)))));
  }

  private Optional<Duration> duration(String key) {
    return text(key)
        .map(
            text -> {
              String problem =
                  "The %s is '%s', but must be a whole number with a unit, such as 500ms, 10s or 5min."
                      .formatted(key, text);
              // Flink would take a bare 10 for milliseconds, which is seldom what was meant.
              if (text.strip().matches("0*[1-9]\\d*")) {
                throw new IllegalArgumentException(problem);
              }
              try {
                return TimeUtils.parseDuration(text);
              } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(problem);
              }
            });
  }

  private void withPrefix(String prefix, BiConsumer<String, String> setter) {
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            setter.accept(key.substring(prefix.length()), value);
          }
        });
  }
}
