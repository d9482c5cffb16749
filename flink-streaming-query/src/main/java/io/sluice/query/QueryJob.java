package io.sluice.query;

import static io.sluice.query.Refusals.require;

import io.sluice.query.dropped.LateRows;
import io.sluice.query.sink.ConsoleSpool;
import io.sluice.query.source.Sources;
import io.sluice.query.state.CheckpointLocation;
import io.sluice.query.state.Folders;
import io.sluice.query.state.StoredState;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.api.internal.TableImpl;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Makes the Flink job of one run, and submits it. */
final class QueryJob {
  private final StreamTableEnvironmentImpl tables;
  private final StreamExecutionEnvironment streams;
  private final Configuration config;
  private final Configuration userConfig;
  private final Table query;
  private final Settings settings;

  QueryJob(Table query, Settings settings, Configuration userConfig) {
    if (!(((TableImpl) query).getTableEnvironment() instanceof StreamTableEnvironmentImpl owner)) {
      throw new ValidationException("The query must come from a StreamTableEnvironment.");
    }
    tables = owner;
    streams = owner.execEnv();
    config = (Configuration) streams.getConfiguration();
    this.userConfig = userConfig;
    this.query = query;
    this.settings = settings;
    require(
        tables.getConfig().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING,
        "The query must be in streaming mode. To process what is there and stop, use the trigger once.");
  }

  /** Leaves the environment as it was, so that its next job does not start from this state. */
  RunningQuery start(Consumer<String> console) throws Exception {
    String folder = settings.checkpointLocation();
    CheckpointLocation location =
        folder == null ? CheckpointLocation.temporary() : CheckpointLocation.lock(folder);
    Configuration configBefore = new Configuration(config);
    List<Transformation<?>> stepsBefore = List.copyOf(streams.getTransformations());
    try {
      return submit(location, console);
    } catch (Throwable error) {
      IOUtils.closeQuietly(location);
      throw error;
    } finally {
      config.keySet().forEach(config::removeKey);
      config.addAll(configBefore);
      streams.getTransformations().retainAll(stepsBefore);
    }
  }

  private RunningQuery submit(CheckpointLocation location, Consumer<String> console)
      throws Exception {
    require(
        !settings.sink().writesFiles()
            || !location.contains(Folders.absolute(settings.destination())),
        "The path must not be in the checkpoint location.");
    Optional<String> knownId = location.queryId();
    String id = knownId.orElseGet(() -> UUID.randomUUID().toString().substring(24));
    String nameSuffix = " [" + id + "]";
    configure(location, null);
    if (knownId.isPresent()) {
      Cluster.requireNoJob(config, nameSuffix);
    }

    QueryPlan plan = new QueryPlan(tables, query);
    Output output = new Output(tables, query, plan, settings, id);
    location.claim(
        id, "Output(%s, %s)\n%s".formatted(settings.sink(), settings.mode(), plan.fingerprint()));
    String state = stateToResume(location, output);

    // The kafka sink notes, as it is planned, which state it starts from.
    configure(location, state);
    ConsoleSpool spool = new ConsoleSpool(location.consoleFolder());
    List<Transformation<?>> sinks = output.attach(spool, location.fence());
    // Planning copies the session's settings over ours.
    configure(location, state);
    StreamGraph graph = streams.generateStreamGraph(sinks);
    graph.setJobName(
        config.getOptional(PipelineOptions.NAME).orElse("Sluice: " + settings) + nameSuffix);
    nameOperators(graph);
    LateRows.count(graph);
    boolean resumable = settings.checkpointLocation() != null;
    Sources.Held held =
        new Sources(settings.trigger() == Trigger.ONCE, resumable).hold(sinks, graph);
    JobClient job = execute(graph, location, held.endsByItself());
    Duration watermarkInterval = config.get(PipelineOptions.AUTO_WATERMARK_INTERVAL);
    return RunningQuery.watch(
        job,
        new Run(
            location,
            output,
            spool,
            console,
            held.awaited(),
            watermarkInterval.multipliedBy(2),
            !Cluster.isRemote(config)));
  }

  private JobClient execute(StreamGraph graph, CheckpointLocation location, boolean endsByItself)
      throws Exception {
    location.fence().check();
    if (endsByItself) {
      location.markEnding();
    }
    try {
      return Cluster.submit(streams, config, graph);
    } catch (Exception e) {
      location.clearEnding();
      throw e;
    }
  }

  private void configure(CheckpointLocation location, @Nullable String state) {
    config.addAll(userConfig);
    config.addAll(tables.getConfig().getConfiguration());
    Configuration given = new Configuration(config);
    config.addAll(Cluster.defaults(given));
    config.addAll(given);
    Duration interval = settings.interval();
    config
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval)
        .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, interval)
        .set(CheckpointingOptions.MAX_CONCURRENT_CHECKPOINTS, 1)
        .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
        // Only an aligned barrier marks a moment at which the whole result is consistent.
        .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
        .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, location.stateFolder().toString())
        .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, true)
        .set(CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, CheckpointLocation.STATES_KEPT)
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
        // A chain has one greatest parallelism, which must not change with the chaining.
        .set(
            PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM, false)
        .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM)
        .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, false)
        .removeConfig(StateRecoveryOptions.SAVEPOINT_PATH);
    location.fenceCheckpoints(config);
    if (state != null) {
      config.set(StateRecoveryOptions.SAVEPOINT_PATH, state);
    }
  }

  private @Nullable String stateToResume(CheckpointLocation location, Output output)
      throws IOException {
    List<StoredState> states = location.states();
    if (!states.isEmpty()
        && output.lostRows(states.size() > 1 ? states.get(1).id() : 0, states.get(0).id())) {
      states.remove(0).discard();
    }
    location.prune();
    return states.isEmpty() ? null : states.get(0).folder().toString();
  }

  /**
   * State is found again by these ids. Flink's own depend on how operators are chained, and so on
   * the parallelism; these depend only on the order of the operators of each kind.
   */
  private static void nameOperators(StreamGraph graph) {
    Map<String, Integer> counts = new HashMap<>();
    graph.getStreamNodes().stream()
        .filter(node -> node.getTransformationUID() == null)
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .forEach(
            node -> {
              String kind =
                  node.getInEdges().isEmpty()
                      ? "Source"
                      : node.getOperatorName().replaceAll("\\d", "");
              graph.setTransformationUID(
                  node.getId(), kind + " " + counts.merge(kind, 1, Integer::sum));
            });
  }
}
