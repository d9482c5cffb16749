package io.sluice.kafka.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class IdlePartitionsTest {
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);

  private final IdlePartitions partitions = new IdlePartitions(true);
  private final Output output = new Output();

  @Test
  void onlyAPartitionThatIsReadToItsEndIsIdleAndItStaysSo() {
    partitions.add(List.of(new KafkaPartitionSplit(PARTITION, 0)));
    partitions.polled(output);

    reportEnd(1, 20);
    assertThat(output.idle).as("while its record is on the way").isFalse();

    partitions.saw(new TopicPartition("t", 0), 1);
    reportEnd(1, IdlePartitions.REPORTS_PER_TIMEOUT + 1);
    assertThat(output.idle).isTrue();

    output.emitWatermark(new Watermark(1));
    reportEnd(1, 1);
    assertThat(output.idle).as("after a watermark that was still due").isTrue();

    reportEnd(2, 1);
    assertThat(output.idle).isFalse();
  }

  private void reportEnd(long end, int times) {
    for (int i = 0; i < times; i++) {
      partitions.consider(new IdlePartitions.Report(Map.of(PARTITION, 0L), Map.of(PARTITION, end)));
    }
  }

  private static final class Output implements ReaderOutput<RowData> {
    boolean idle;

    @Override
    public void markIdle() {
      idle = true;
    }

    @Override
    public void markActive() {
      idle = false;
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      idle = false;
    }

    @Override
    public SourceOutput<RowData> createOutputForSplit(String split) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}

    @Override
    public void collect(RowData row) {}

    @Override
    public void collect(RowData row, long timestamp) {}
  }
}
