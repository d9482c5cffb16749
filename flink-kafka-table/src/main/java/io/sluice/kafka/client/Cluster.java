package io.sluice.kafka.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.record.TimestampType;

/** Asks a Kafka cluster about topics and offsets, and says plainly why it got no answer. */
@Internal
public final class Cluster implements AutoCloseable {
  private static final String DEFAULT_TIMEOUT_MILLIS = "30000";

  private final Admin admin;
  private final ClientSettings settings;
  private final int timeoutMillis;

  /** Takes over the admin client, to close it. */
  public Cluster(Admin admin, ClientSettings settings) {
    this.admin = admin;
    this.settings = settings;
    timeoutMillis =
        Integer.parseInt(
            settings
                .get(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG)
                .orElse(DEFAULT_TIMEOUT_MILLIS));
  }

  public static Cluster connect(ClientSettings settings) {
    return new Cluster(Admin.create(settings.toProperties()), settings);
  }

  /** Whether Kafka's classes came with a job or a session, whose class loader will be closed. */
  public static boolean isUserCode() {
    return Admin.class.getClassLoader() instanceof FlinkUserCodeClassLoader;
  }

  public Set<String> topicNames() {
    return await(admin.listTopics(new ListTopicsOptions().timeoutMs(timeoutMillis)).names());
  }

  /** The topic's partitions, or none if there is no such topic. */
  public Map<String, List<TopicPartition>> partitions(Collection<String> topics) {
    Map<String, List<TopicPartition>> found = new HashMap<>();
    admin
        .describeTopics(topics, new DescribeTopicsOptions().timeoutMs(timeoutMillis))
        .topicNameValues()
        .forEach(
            (topic, description) ->
                awaitUnless(description, UnknownTopicOrPartitionException.class)
                    .ifPresent(d -> found.put(topic, partitionsOf(d))));
    return found;
  }

  public Map<TopicPartition, Long> earliest(Collection<TopicPartition> partitions) {
    return offsets(partitions, partition -> OffsetSpec.earliest());
  }

  /** Where a reader must stop for now: under {@code read_committed}, at any open transaction. */
  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return offsets(partitions, partition -> OffsetSpec.latest());
  }

  /** The offsets after the last records, whatever their transactions. */
  public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
    return list(
        partitions,
        partition -> OffsetSpec.latest(),
        IsolationLevel.READ_UNCOMMITTED,
        ListOffsetsResultInfo::offset);
  }

  /**
   * The greatest timestamps, of the partitions whose brokers can tell, as they can from Kafka 3.
   */
  public Map<TopicPartition, Long> latestTimes(Collection<TopicPartition> partitions) {
    return list(
        partitions,
        partition -> OffsetSpec.maxTimestamp(),
        IsolationLevel.READ_UNCOMMITTED,
        ListOffsetsResultInfo::timestamp,
        UnsupportedVersionException.class);
  }

  /**
   * The broker's guess at the first offset with this timestamp or a later one, where it has one.
   */
  public Map<TopicPartition, Long> firstAtOrAfter(Map<TopicPartition, Long> times) {
    return offsets(
        times.keySet(), p -> OffsetSpec.forTimestamp(Math.max(0, times.getOrDefault(p, 0L))));
  }

  /** The group's offsets, for the partitions that have one. */
  public Map<TopicPartition, Long> committed(String group) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    ListConsumerGroupOffsetsOptions options =
        new ListConsumerGroupOffsetsOptions().timeoutMs(timeoutMillis);
    await(admin.listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null) {
                offsets.put(partition, offset.offset());
              }
            });
    return offsets;
  }

  /** Whether the broker stamps the topic's records; false too if it cannot or will not say. */
  public boolean usesLogAppendTime(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    DescribeConfigsOptions options = new DescribeConfigsOptions().timeoutMs(timeoutMillis);
    return awaitUnless(admin.describeConfigs(List.of(resource), options).all(), ApiException.class)
        .map(configs -> configs.get(resource))
        .map(config -> config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG))
        .map(type -> TimestampType.LOG_APPEND_TIME.name.equals(type.value()))
        .orElse(false);
  }

  /** The last transaction under an id; none if Kafka has forgotten it, or is too old to say. */
  public Optional<TransactionDescription> lastTransaction(String id) {
    DescribeTransactionsOptions options =
        new DescribeTransactionsOptions().timeoutMs(timeoutMillis);
    return awaitUnless(
        admin.describeTransactions(List.of(id), options).description(id),
        TransactionalIdNotFoundException.class,
        UnsupportedVersionException.class);
  }

  /** Whether the end of each transaction raises its producer's epoch, as it does from Kafka 4. */
  public boolean raisesEpochs() {
    DescribeFeaturesOptions options = new DescribeFeaturesOptions().timeoutMs(timeoutMillis);
    FinalizedVersionRange level =
        await(admin.describeFeatures(options).featureMetadata())
            .finalizedFeatures()
            .get("transaction.version");
    return level != null && level.maxVersionLevel() >= 2;
  }

  /** Creates a topic, with the broker's default partitions and replicas, unless it is there. */
  public void createIfMissing(String topic, Map<String, String> config) {
    if (partitions(List.of(topic)).isEmpty()) {
      NewTopic wanted = new NewTopic(topic, Optional.empty(), Optional.empty()).configs(config);
      CreateTopicsOptions options = new CreateTopicsOptions().timeoutMs(timeoutMillis);
      awaitUnless(admin.createTopics(List.of(wanted), options).all(), TopicExistsException.class);
    }
  }

  /** Fails as a question would that has had no answer since this time. */
  public void requireAnswerSince(Instant asked) {
    if (Instant.now().isAfter(asked.plusMillis(timeoutMillis))) {
      throw failure(new TimeoutException());
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static List<TopicPartition> partitionsOf(TopicDescription topic) {
    return topic.partitions().stream()
        .map(partition -> new TopicPartition(topic.name(), partition.partition()))
        .toList();
  }

  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, Function<TopicPartition, OffsetSpec> spec) {
    String level = settings.get(ConsumerConfig.ISOLATION_LEVEL_CONFIG).orElse("read_committed");
    IsolationLevel isolation = IsolationLevel.valueOf(level.toUpperCase(Locale.ROOT));
    return list(partitions, spec, isolation, ListOffsetsResultInfo::offset);
  }

  private Map<TopicPartition, Long> list(
      Collection<TopicPartition> partitions,
      Function<TopicPartition, OffsetSpec> spec,
      IsolationLevel isolation,
      ToLongFunction<ListOffsetsResultInfo> wanted,
      Class<?>... harmless) {
    Map<TopicPartition, Long> answers = new HashMap<>();
    if (partitions.isEmpty()) {
      return answers;
    }
    ListOffsetsResult replies =
        admin.listOffsets(
            partitions.stream().collect(Collectors.toMap(partition -> partition, spec)),
            new ListOffsetsOptions(isolation).timeoutMs(timeoutMillis));
    for (TopicPartition partition : partitions) {
      awaitUnless(replies.partitionResult(partition), harmless)
          .filter(reply -> reply.offset() >= 0)
          .ifPresent(reply -> answers.put(partition, wanted.applyAsLong(reply)));
    }
    return answers;
  }

  private <T> Optional<T> awaitUnless(KafkaFuture<T> reply, Class<?>... harmless) {
    try {
      return Optional.ofNullable(await(reply));
    } catch (KafkaException e) {
      if (Arrays.stream(harmless).anyMatch(type -> type.isInstance(e.getCause()))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <T> T await(KafkaFuture<T> reply) {
    try {
      return reply.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw failure(requireNonNull(e.getCause()));
    }
  }

  private KafkaException failure(Throwable cause) {
    String problem =
        cause instanceof TimeoutException
            ? "%s did not answer in %d ms. Check 'properties.bootstrap.servers', the security options, and that the brokers are up."
                .formatted(settings, timeoutMillis)
            : "%s refused: %s".formatted(settings, cause.getMessage());
    return new KafkaException(problem, cause);
  }
}
