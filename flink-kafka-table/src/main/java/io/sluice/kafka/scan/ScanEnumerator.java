package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.kafka.client.Cluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's Kafka enumerator, given our partitions and offsets. Around it, this ends a bounded scan
 * that is restored or has no partition, notices a broker that has gone, and tells the readers where
 * the partitions end, for {@link IdlePartitions}.
 */
final class ScanEnumerator extends ForwardingEnumerator {
  private static final Logger LOG = LoggerFactory.getLogger(ScanEnumerator.class);
  private static final Duration BROKER_CHECK_INTERVAL = Duration.ofSeconds(30);

  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final KafkaScan scan;
  private final ScanSettings settings;
  private final @Nullable KafkaSourceEnumState restored;
  private final Set<Integer> closedReaders = new HashSet<>();
  private @Nullable SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> enumerator;
  private volatile @Nullable Cluster cluster;
  private volatile Set<TopicPartition> partitions = Set.of();
  private volatile boolean allSplitsKnown;

  /** The scan was to start at the latest offsets, and there was no topic yet. */
  private volatile boolean foundNoLatest;

  /** Fails the readers that have not finished: the rest of a job may outlast its scan by hours. */
  record Unreachable(Throwable cause) implements SourceEvent {}

  ScanEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      KafkaScan scan,
      @Nullable KafkaSourceEnumState restored) {
    this.context = context;
    this.restored = restored;
    this.scan = scan;
    settings = scan.settings();
    if (restored != null && settings.bounded() && restored.initialDiscoveryFinished()) {
      allSplitsKnown = true;
      partitions =
          Stream.concat(restored.assignedSplits().stream(), restored.unassignedSplits().stream())
              .map(KafkaPartitionSplit::getTopicPartition)
              .collect(Collectors.toSet());
    }
  }

  @Override
  protected SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> wrapped() {
    return requireNonNull(enumerator, "The enumerator did not start");
  }

  /** What can fail is done here: a job would hang on a failure while its savepoint is restored. */
  @Override
  public void start() {
    KafkaSource<RowData> source =
        scan.flinkSource(
            (KafkaSubscriber) this::subscribe, this::starts, wanted -> resolver().stops(wanted));
    try {
      enumerator =
          restored == null
              ? source.createEnumerator(context)
              : source.restoreEnumerator(context, restored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    super.start();
    if (settings.bounded()) {
      // A consumer retries for ever. A scan that does not end finds out as it looks for partitions.
      every(BROKER_CHECK_INTERVAL, () -> settings.topics().partitions(cluster()), this::failOn);
    }
    if (scan.watchesForIdlePartitions()) {
      every(
          settings.idleTimeout().dividedBy(IdlePartitions.REPORTS_PER_TIMEOUT),
          () ->
              new IdlePartitions.Report(cluster().earliest(partitions), cluster().ends(partitions)),
          this::report);
    }
  }

  @Override
  public void addReader(int reader) {
    closedReaders.remove(reader);
    super.addReader(reader);
    if (allSplitsKnown) {
      context.signalNoMoreSplits(reader);
    }
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof IdlePartitions.Farewell) {
      closedReaders.add(reader);
    }
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    KafkaSourceEnumState state = super.snapshotState(checkpointId);
    // So that a topic which appears while the job is down is new to the restored one too.
    return foundNoLatest ? new KafkaSourceEnumState(state.splits(), true) : state;
  }

  @Override
  public void close() throws IOException {
    // First, and without waiting: Flink's own close would wait for a broker that is down.
    Optional.ofNullable(cluster).ifPresent(Cluster::close);
    if (enumerator != null) {
      enumerator.close();
    }
  }

  /** Runs on Flink's worker thread, as do the resolver and the periodic calls, and before them. */
  private Set<TopicPartition> subscribe(Admin admin) {
    if (cluster == null) {
      cluster = new Cluster(admin, settings.client());
      rehearseClosing();
      if (settings.deadLetterTopic() != null) {
        KafkaDeadLetters.createTopic(cluster(), settings.deadLetterTopic());
      }
    }
    if (!allSplitsKnown) {
      partitions = resolver().partitions();
      foundNoLatest |= partitions.isEmpty() && settings.start() instanceof Position.Latest;
      if (partitions.isEmpty() && settings.bounded()) {
        context.runInCoordinatorThread(this::endWithoutSplits);
      }
    }
    return partitions;
  }

  /**
   * Flink closes a job's class loader without waiting for its enumerators. A client that then could
   * not load the classes for closing would keep its sockets, so they are loaded now.
   */
  private void rehearseClosing() {
    if (Cluster.isUserCode()) {
      try (Cluster rehearsal = Cluster.connect(settings.client())) {
        settings.topics().partitions(rehearsal);
      }
    }
  }

  /**
   * Flink takes the first topics that it finds for old ones, even if it has had to wait for them.
   */
  private Map<TopicPartition, Long> starts(Collection<TopicPartition> wanted) {
    return foundNoLatest
        ? wanted.stream()
            .collect(Collectors.toMap(p -> p, p -> KafkaPartitionSplit.EARLIEST_OFFSET))
        : resolver().starts(wanted);
  }

  private void endWithoutSplits() {
    allSplitsKnown = true;
    context.registeredReaders().keySet().forEach(context::signalNoMoreSplits);
  }

  private Cluster cluster() {
    return requireNonNull(cluster);
  }

  private OffsetResolver resolver() {
    return new OffsetResolver(cluster(), settings, scan.pruning());
  }

  private <T> void every(Duration period, Callable<T> question, BiConsumer<T, Throwable> answer) {
    long millis = Math.max(1, period.toMillis());
    context.callAsync(question, answer, millis, millis);
  }

  private void failOn(@Nullable Object answer, @Nullable Throwable failure) {
    if (failure != null) {
      tellReaders(new Unreachable(failure));
    }
  }

  private void report(IdlePartitions.@Nullable Report report, @Nullable Throwable failure) {
    if (failure != null) {
      LOG.warn("No partition counts as idle for now: {}", failure.getMessage());
    }
    tellReaders(Objects.requireNonNullElse(report, IdlePartitions.Report.UNKNOWN));
  }

  private void tellReaders(SourceEvent event) {
    context.registeredReaders().keySet().stream()
        .filter(reader -> !closedReaders.contains(reader))
        .forEach(reader -> context.sendEventToSourceReader(reader, event));
  }
}
