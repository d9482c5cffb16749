package io.sluice.kafka.catalog;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks the brokers for the rows of a {@link ClusterTable}, as the job runs. */
final class ClusterRows extends GenericInputFormat<RowData> implements NonParallelInput {
  private static final long serialVersionUID = 1L;
  private static final Set<String> PROTOCOLS_WITH_OFFSETS = Set.of("", "consumer", "streams");

  private final ClusterTable table;
  private final int[] fields;
  private final ClientSettings client;
  private final TopicFilter filter;
  private transient @Nullable Iterator<GenericRowData> rows;

  /**
   * @param fields for each declared column, which of the table's it is
   */
  ClusterRows(ClusterTable table, int[] fields, ClientSettings client, TopicFilter filter) {
    this.table = table;
    this.fields = fields;
    // End offsets are high watermarks, as in Kafka's own tools.
    this.client = client.with(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted"));
    this.filter = filter;
  }

  @Override
  public void open(GenericInputSplit split) throws IOException {
    Admin admin = Admin.create(client.toProperties());
    try (Cluster cluster = new Cluster(admin, client)) {
      Map<TopicPartition, TopicPartitionInfo> partitions = describe(admin, cluster);
      rows =
          (table == ClusterTable.PARTITIONS
                  ? partitions(cluster, partitions)
                  : groups(admin, cluster, partitions))
              .iterator();
    }
  }

  @Override
  public boolean reachedEnd() {
    return rows == null || !rows.hasNext();
  }

  @Override
  public RowData nextRecord(RowData reuse) {
    GenericRowData all = Objects.requireNonNull(rows).next();
    return GenericRowData.of(Arrays.stream(fields).mapToObj(all::getField).toArray());
  }

  private Map<TopicPartition, TopicPartitionInfo> describe(Admin admin, Cluster cluster)
      throws IOException {
    List<String> names = cluster.topicNames().stream().filter(filter).toList();
    Map<TopicPartition, TopicPartitionInfo> partitions = new LinkedHashMap<>();
    for (KafkaFuture<TopicDescription> reply :
        new TreeMap<>(admin.describeTopics(names).topicNameValues()).values()) {
      await(reply)
          .ifPresent(
              topic ->
                  topic
                      .partitions()
                      .forEach(
                          p -> partitions.put(new TopicPartition(topic.name(), p.partition()), p)));
    }
    return partitions;
  }

  private static List<GenericRowData> partitions(
      Cluster cluster, Map<TopicPartition, TopicPartitionInfo> partitions) {
    List<TopicPartition> served = withLeader(partitions.keySet(), partitions);
    Map<TopicPartition, Long> starts = cluster.earliest(served);
    Map<TopicPartition, Long> ends = cluster.ends(served);
    List<GenericRowData> rows = new ArrayList<>();
    partitions.forEach(
        (partition, info) ->
            rows.add(
                GenericRowData.of(
                    StringData.fromString(partition.topic()),
                    partition.partition(),
                    hasLeader(info) ? info.leader().id() : null,
                    ids(info.replicas()),
                    ids(info.isr()),
                    starts.get(partition),
                    ends.get(partition))));
    return rows;
  }

  private List<GenericRowData> groups(
      Admin admin, Cluster cluster, Map<TopicPartition, TopicPartitionInfo> partitions)
      throws IOException {
    Map<String, ListConsumerGroupOffsetsSpec> request = new TreeMap<>();
    for (GroupListing group : await(admin.listGroups().all()).orElse(List.of())) {
      if (PROTOCOLS_WITH_OFFSETS.contains(group.protocol())) {
        request.put(group.groupId(), new ListConsumerGroupOffsetsSpec());
      }
    }
    ListConsumerGroupOffsetsResult replies = admin.listConsumerGroupOffsets(request);
    Map<String, Map<TopicPartition, OffsetAndMetadata>> committed = new TreeMap<>();
    Set<TopicPartition> consumed = new HashSet<>();
    for (String group : request.keySet()) {
      Map<TopicPartition, OffsetAndMetadata> offsets =
          new HashMap<>(await(replies.partitionsToOffsetAndMetadata(group)).orElse(Map.of()));
      offsets.entrySet().removeIf(e -> e.getValue() == null || !partitions.containsKey(e.getKey()));
      committed.put(group, offsets);
      consumed.addAll(offsets.keySet());
    }
    // Asked last, so that no group seems to be past the end.
    Map<TopicPartition, Long> ends = cluster.ends(withLeader(consumed, partitions));
    List<GenericRowData> rows = new ArrayList<>();
    committed.forEach(
        (group, offsets) ->
            offsets.forEach(
                (partition, offset) -> {
                  Long end = ends.get(partition);
                  rows.add(
                      GenericRowData.of(
                          StringData.fromString(group),
                          StringData.fromString(partition.topic()),
                          partition.partition(),
                          offset.offset(),
                          end,
                          end == null ? null : end - offset.offset()));
                }));
    return rows;
  }

  /** Nobody answers for the others, whose offsets are NULL. */
  private static List<TopicPartition> withLeader(
      Collection<TopicPartition> wanted, Map<TopicPartition, TopicPartitionInfo> partitions) {
    return wanted.stream().filter(partition -> hasLeader(partitions.get(partition))).toList();
  }

  private static boolean hasLeader(@Nullable TopicPartitionInfo info) {
    return info != null && info.leader() != null && !info.leader().isEmpty();
  }

  private static GenericArrayData ids(List<Node> brokers) {
    return new GenericArrayData(brokers.stream().map(Node::id).toArray(Integer[]::new));
  }

  /** Empty for what was deleted a moment ago, or is not this user's to see. */
  private <T> Optional<T> await(KafkaFuture<T> reply) throws IOException {
    try {
      return Optional.of(reply.get());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException
          || e.getCause() instanceof GroupIdNotFoundException
          || e.getCause() instanceof GroupAuthorizationException) {
        return Optional.empty();
      }
      throw new IOException(client + " could not list its " + table + ".", e.getCause());
    }
  }
}
