package io.sluice.kafka.sink;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_PARTITIONER;

import io.sluice.kafka.client.Relocation;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.TableOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FlinkException;
import org.apache.flink.util.InstantiationUtil;

/** The values of {@code sink.partitioner}. */
final class Partitioners {
  private Partitioners() {}

  /** Nothing where Kafka's producer chooses: by the key's murmur2 hash, or a batch at a time. */
  static Optional<KafkaPartitioner<RowData>> of(TableOptions table, RecordLayout layout) {
    String name = table.options().get(SINK_PARTITIONER);
    boolean keyed = !layout.key().columns().isEmpty();
    if ((name.equals("round-robin") && keyed) || (name.equals("fixed") && layout.upsert())) {
      throw new ValidationException(
          "'sink.partitioner' = '%s' would scatter the records of a key over the partitions."
              .formatted(name));
    }
    return switch (name) {
      case "default" -> Optional.empty();
      case "fixed" -> Optional.of(new Rotating(0));
      case "round-robin" -> Optional.of(new Rotating(1));
      default -> Optional.of(load(name, table.context().getClassLoader()));
    };
  }

  @SuppressWarnings("unchecked") // A partitioner's type argument cannot be checked.
  private static KafkaPartitioner<RowData> load(String name, ClassLoader loader) {
    if (name.contains(".")) {
      Relocation.checkPlugIn(SINK_PARTITIONER.key(), name);
    }
    try {
      return InstantiationUtil.instantiate(name, KafkaPartitioner.class, loader);
    } catch (FlinkException | RuntimeException e) {
      throw new ValidationException(
          "Option 'sink.partitioner' is '%s'. It can be default, fixed, round-robin, or a public class that implements %s."
              .formatted(name, KafkaPartitioner.class.getName()),
          e);
    }
  }

  /** Starts each writer on a partition of its own, and moves on by a step for each record. */
  private static final class Rotating implements KafkaPartitioner<RowData> {
    private static final long serialVersionUID = 1L;

    private final int step;
    private final Map<String, long[]> turns = new HashMap<>();
    private int writer;

    Rotating(int step) {
      this.step = step;
    }

    @Override
    public void open(int writerIndex, int writers) {
      writer = writerIndex;
    }

    @Override
    public int partition(RowData row, byte[] key, byte[] value, String topic, int[] partitions) {
      long[] turn = turns.computeIfAbsent(topic, unused -> new long[] {writer});
      int partition = partitions[(int) (turn[0] % partitions.length)];
      turn[0] += step;
      return partition;
    }
  }
}
