package io.sluice.query;

import static io.sluice.query.Refusals.require;

import io.sluice.query.sink.KafkaOutput;
import io.sluice.script.SqlScript;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.table.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query continuously, with no sink DDL, and resumes it where it stopped.
 *
 * <pre>{@code
 * StreamingQuery.sql("SELECT shop, SUM(amount) AS total FROM typed.orders GROUP BY shop")
 *     .kafka("localhost:9092")
 *     .path("totals")
 *     .outputMode(OutputMode.COMPLETE)
 *     .trigger(Trigger.ONCE)
 *     .checkpointLocation("state")
 *     .start()
 *     .awaitTermination();
 * }</pre>
 */
public final class StreamingQuery {
  private static final Duration DEFAULT_DURATION = Duration.ofSeconds(1);

  /** Under {@code once}, checkpoints only limit the work that a crash repeats. */
  private static final Duration ONCE_INTERVAL = Duration.ofSeconds(30);

  private final Function<Session, Table> query;
  private final Session session = new Session();
  private final Map<String, String> sinkOptions = new HashMap<>();
  private @Nullable SinkType sink;
  private @Nullable String path;
  private @Nullable String topic;
  private @Nullable String brokers;
  private @Nullable String checkpointLocation;
  private OutputMode mode = OutputMode.APPEND;
  private Trigger trigger = Trigger.MICROBATCH;
  private Duration duration = DEFAULT_DURATION;
  private Consumer<String> console = System.out::print;

  private StreamingQuery(Function<Session, Table> query) {
    this.query = query;
  }

  /** A query of a {@code StreamTableEnvironment} in streaming mode. */
  public static StreamingQuery of(Table query) {
    return new StreamingQuery(session -> session.adopt(query));
  }

  /** A script whose last statement is the query. Those before it may be DDL, USE and SET. */
  public static StreamingQuery sql(String script) {
    return new StreamingQuery(session -> session.run(SqlScript.split(script)));
  }

  /** Such a script in a UTF-8 file. */
  public static StreamingQuery sql(Path script) {
    return new StreamingQuery(session -> session.run(SqlScript.read(script)));
  }

  /** Gives a script the catalog {@code kafka}, whose topics are read as streams. */
  public StreamingQuery kafka(String bootstrapServers) {
    session.bootstrapServers = bootstrapServers;
    return this;
  }

  /** An option of the catalog {@code kafka}, such as {@code schema-registry.url}. */
  public StreamingQuery kafkaOption(String key, String value) {
    session.kafkaOptions.put(key, value);
    return this;
  }

  /** Gives a script the catalog {@code files}, whose folders are watched for new files. */
  public StreamingQuery csv(Path folder) {
    session.csvFolder = folder;
    return this;
  }

  /** An option of the catalog {@code files}, such as {@code csv.header}. */
  public StreamingQuery csvOption(String key, String value) {
    session.csvOptions.put(key, value);
    return this;
  }

  /** How far out of order the catalog's record timestamps may be. Windows close after that. */
  public StreamingQuery watermark(Duration delay) {
    require(!delay.isNegative(), "The watermark's delay cannot be negative.");
    session.watermark = delay;
    return this;
  }

  /** One of Flink's settings, such as {@code parallelism.default}. */
  public StreamingQuery config(String key, String value) {
    session.config.setString(key, value);
    return this;
  }

  /** By default parquet if there is a path, kafka if there is a topic, and else the console. */
  public StreamingQuery sink(SinkType sink) {
    this.sink = sink;
    return this;
  }

  /** The folder that a file sink writes to. */
  public StreamingQuery path(String folder) {
    path = folder;
    return this;
  }

  /** The topic that the kafka sink writes to. */
  public StreamingQuery topic(String topic) {
    this.topic = topic;
    return this;
  }

  /** The kafka sink's brokers; by default those of {@link #kafka}. */
  public StreamingQuery brokers(String bootstrapServers) {
    brokers = bootstrapServers;
    return this;
  }

  /** A {@code parquet.*}, {@code orc.*} or {@code csv.*} option, or one of {@code kafka-table}. */
  public StreamingQuery sinkOption(String key, String value) {
    sinkOptions.put(key, value);
    return this;
  }

  /** Takes the console sink's tables, each as lines of text, in place of standard output. */
  public StreamingQuery console(Consumer<String> console) {
    this.console = console;
    return this;
  }

  /** By default {@code APPEND}. */
  public StreamingQuery outputMode(OutputMode mode) {
    this.mode = mode;
    return this;
  }

  /** By default {@code MICROBATCH}, with a duration of a second. */
  public StreamingQuery trigger(Trigger trigger) {
    return trigger(trigger, DEFAULT_DURATION);
  }

  /** {@code ONCE} has no use for the duration. */
  public StreamingQuery trigger(Trigger trigger, Duration duration) {
    this.trigger = trigger;
    this.duration = duration;
    return this;
  }

  /** The folder in which the query keeps its progress and state. Only the console needs none. */
  public StreamingQuery checkpointLocation(String folder) {
    checkpointLocation = folder;
    return this;
  }

  /**
   * Starts the job, from the state in the checkpoint location if there is any.
   *
   * @throws org.apache.flink.table.api.ValidationException if the settings, the query and that
   *     state do not fit together
   */
  public RunningQuery start() throws Exception {
    Settings settings = settings();
    return new QueryJob(query.apply(session), settings, session.config).start(console);
  }

  private Settings settings() {
    SinkType type = sink;
    if (type == null) {
      type = path != null ? SinkType.PARQUET : topic != null ? SinkType.KAFKA : SinkType.CONSOLE;
    }
    boolean kafka = type == SinkType.KAFKA;
    require(path == null || type.writesFiles(), "The %s sink takes no path.", type);
    require(
        kafka || (topic == null && brokers == null),
        "The %s sink takes no topic or brokers.",
        type);
    String destination = Objects.requireNonNullElse(kafka ? topic : path, "");
    require(
        type == SinkType.CONSOLE || !destination.isBlank(),
        "The %s sink needs a %s.",
        type,
        kafka ? "topic" : "path");
    Duration interval = trigger == Trigger.ONCE ? ONCE_INTERVAL : duration;
    return new Settings(
        type,
        destination,
        kafka ? kafkaSinkOptions() : Map.copyOf(sinkOptions),
        mode,
        trigger,
        interval,
        checkpointLocation);
  }

  private Map<String, String> kafkaSinkOptions() {
    // Another cluster must not get the catalog's credentials.
    Map<String, String> options =
        new HashMap<>(
            brokers == null ? session.clientOptions() : Map.of(KafkaOutput.BROKERS, brokers));
    options.putAll(sinkOptions);
    require(options.containsKey(KafkaOutput.BROKERS), "The kafka sink needs brokers.");
    return options;
  }
}
