package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.filter.Filter;
import io.sluice.kafka.client.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Asks the broker which offsets a scan reads, given its start, its stop and its filter. */
final class OffsetResolver {
  /** The reader looks the earliest offset up itself: a number could expire before it is fetched. */
  private static final long EARLIEST = KafkaPartitionSplit.EARLIEST_OFFSET;

  private final Cluster cluster;
  private final ScanSettings settings;
  private final Filter filter;
  private final RecordTimes times;
  private final boolean estimates;

  /**
   * @param filter what to prune by; {@link Filter#ALL} for a scan that does not end
   */
  OffsetResolver(Cluster cluster, ScanSettings settings, Filter filter) {
    this(cluster, settings, filter, false);
  }

  /**
   * @param estimates whether to go by the broker's look-ups by time, and read no record
   */
  private OffsetResolver(Cluster cluster, ScanSettings settings, Filter filter, boolean estimates) {
    this.estimates = estimates;
    times = new RecordTimes(cluster, settings.client());
    this.cluster = cluster;
    this.settings = settings;
    this.filter = filter;
  }

  /** The partitions in which some record may pass the filter. */
  Set<TopicPartition> partitions() {
    return settings.topics().partitions(cluster).stream()
        .filter(partition -> !Bounds.of(filter, partition).isEmpty())
        .collect(Collectors.toSet());
  }

  /** For each partition an offset, or the marker for its earliest. */
  Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> starts = resolve(settings.start(), partitions);
    Map<TopicPartition, Long> floors =
        bounds(partitions, Bounds::firstOffset, offset -> offset > 0);
    // A lower time bound is safe whatever the order of the times: no record before it can match.
    times
        .floors(bounds(partitions, Bounds::firstTime, time -> time > 0))
        .forEach((partition, offset) -> floors.merge(partition, offset, Math::max));
    Map<TopicPartition, Long> ends = cluster.ends(floors.keySet());
    cluster
        .earliest(floors.keySet())
        .forEach(
            (partition, earliest) -> {
              long floor = Math.min(offset(floors, partition), offset(ends, partition));
              if (floor > earliest) {
                starts.merge(partition, floor, Math::max);
              }
            });
    return starts;
  }

  /** For each partition the first offset that is not read. */
  Map<TopicPartition, Long> stops(Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> stops = resolve(requireNonNull(settings.stop()), partitions);
    stops.replaceAll((partition, offset) -> Math.max(0, offset));
    bounds(partitions, Bounds::lastOffset, offset -> offset < Long.MAX_VALUE)
        .forEach((partition, last) -> stops.merge(partition, last + 1, Math::min));
    Map<TopicPartition, Long> tooLate =
        bounds(partitions, Bounds::lastTime, time -> time >= 0 && time < Long.MAX_VALUE);
    tooLate.replaceAll((partition, last) -> last + 1);
    times
        .ceilings(tooLate)
        .forEach((partition, offset) -> stops.merge(partition, offset, Math::min));
    return stops;
  }

  /** About how many offsets a bounded scan covers. */
  static long count(Cluster cluster, ScanSettings settings, Filter filter) {
    return new OffsetResolver(cluster, settings, filter, true).count();
  }

  private long count() {
    Set<TopicPartition> partitions = partitions();
    Map<TopicPartition, Long> starts = starts(partitions);
    cluster.earliest(partitions).forEach((p, earliest) -> starts.merge(p, earliest, Math::max));
    return stops(partitions).entrySet().stream()
        .mapToLong(stop -> Math.max(0, stop.getValue() - offset(starts, stop.getKey())))
        .sum();
  }

  private Map<TopicPartition, Long> resolve(Position position, Collection<TopicPartition> all) {
    if (position instanceof Position.Latest) {
      return cluster.ends(all);
    } else if (position instanceof Position.Time time) {
      return atTimes(each(all, time.epochMilli()));
    } else if (position instanceof Position.Ago ago) {
      return atTimes(each(all, Instant.now().minus(ago.duration()).toEpochMilli()));
    } else if (position instanceof Position.Offsets offsets) {
      return knownOrElse(all, p -> offsets.byPartition().get(p.partition()), offsets.otherwise());
    } else if (position instanceof Position.Committed group) {
      return knownOrElse(all, cluster.committed(group.group())::get, group.otherwise());
    }
    return each(all, EARLIEST);
  }

  private Map<TopicPartition, Long> knownOrElse(
      Collection<TopicPartition> all,
      Function<TopicPartition, @Nullable Long> known,
      @Nullable Position otherwise) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    List<TopicPartition> others = new ArrayList<>();
    for (TopicPartition partition : all) {
      Long offset = known.apply(partition);
      if (offset == null) {
        others.add(partition);
      } else {
        offsets.put(partition, offset);
      }
    }
    if (!others.isEmpty()) {
      if (otherwise == null) {
        throw new NoOffsetForPartitionException(others);
      }
      offsets.putAll(resolve(otherwise, others));
    }
    return offsets;
  }

  private Map<TopicPartition, Long> atTimes(Map<TopicPartition, Long> wanted) {
    return estimates ? times.floors(wanted) : times.firstRecords(wanted);
  }

  private Map<TopicPartition, Long> bounds(
      Collection<TopicPartition> partitions, ToLongFunction<Bounds> side, LongPredicate prunes) {
    Map<TopicPartition, Long> bounds = new HashMap<>();
    for (TopicPartition partition : partitions) {
      long bound = side.applyAsLong(Bounds.of(filter, partition));
      if (prunes.test(bound)) {
        bounds.put(partition, bound);
      }
    }
    return bounds;
  }

  private static Map<TopicPartition, Long> each(Collection<TopicPartition> partitions, long value) {
    Map<TopicPartition, Long> values = new HashMap<>();
    partitions.forEach(partition -> values.put(partition, value));
    return values;
  }

  private static long offset(Map<TopicPartition, Long> offsets, TopicPartition partition) {
    return requireNonNull(offsets.get(partition), partition::toString);
  }
}
