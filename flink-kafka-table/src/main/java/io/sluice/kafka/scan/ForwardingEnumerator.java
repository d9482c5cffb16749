package io.sluice.kafka.scan;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/** An enumerator that passes every call on, for wrappers to override a few. */
abstract class ForwardingEnumerator
    implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
  protected abstract SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> wrapped();

  @Override
  public void start() {
    wrapped().start();
  }

  @Override
  public void addReader(int reader) {
    wrapped().addReader(reader);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    wrapped().handleSplitRequest(reader, host);
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    wrapped().handleSourceEvent(reader, event);
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    wrapped().addSplitsBack(splits, reader);
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    return wrapped().snapshotState(checkpointId);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    wrapped().notifyCheckpointComplete(checkpointId);
  }

  @Override
  public void close() throws IOException {
    wrapped().close();
  }
}
