package io.sluice.kafka.client;

import io.sluice.kafka.KafkaOptions;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.kafka.common.TopicPartition;

/** Fails a job whose records are gone. Flink does not restart for it: they would stay gone. */
@Internal
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class DataLossException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DataLossException(String what) {
    super("DATA_LOSS: " + what);
  }

  /**
   * @param wanted the offsets that the broker did not have
   * @param earliest where their partitions begin
   */
  public static DataLossException of(
      Map<TopicPartition, Long> wanted, Map<TopicPartition, Long> earliest) {
    String places =
        wanted.entrySet().stream()
            .map(e -> describe(e.getKey(), e.getValue(), earliest.getOrDefault(e.getKey(), 0L)))
            .collect(Collectors.joining("; "));
    return new DataLossException(
        "%s. To go on from the earliest offset that is left, set '%s' to false."
            .formatted(places, KafkaOptions.FAIL_ON_DATA_LOSS.key()));
  }

  private static String describe(TopicPartition partition, long wanted, long earliest) {
    String place = "topic %s, partition %d: ".formatted(partition.topic(), partition.partition());
    return place
        + (wanted < earliest
            ? "offsets %d to %d were removed before they were read".formatted(wanted, earliest - 1)
            : "offset %d lies past the end, so the topic was cut short or made anew"
                .formatted(wanted));
  }
}
