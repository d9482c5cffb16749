package io.sluice.core.scan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/**
 * Wraps one of Flink's source readers with what a deserializer cannot do: it stores dead letters
 * before the checkpoint that passes them, and ends at a LIMIT.
 */
@Internal
public class GatedReader<S extends SourceSplit> implements SourceReader<RowData, S> {
  private final SourceReader<RowData, S> reader;
  private final ScanGate<?> gate;

  public GatedReader(SourceReader<RowData, S> reader, ScanGate<?> gate) {
    this.reader = reader;
    this.gate = gate;
  }

  @Override
  public void start() {
    reader.start();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    InputStatus status = gate.limitReached() ? InputStatus.END_OF_INPUT : reader.pollNext(output);
    if (status != InputStatus.MORE_AVAILABLE) {
      gate.flush();
      return gate.limitReached() ? InputStatus.END_OF_INPUT : status;
    }
    return status;
  }

  @Override
  public List<S> snapshotState(long checkpointId) {
    try {
      gate.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("Could not store the dead letters", e);
    }
    return reader.snapshotState(checkpointId);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return reader.isAvailable();
  }

  @Override
  public void addSplits(List<S> splits) {
    reader.addSplits(splits);
  }

  @Override
  public void notifyNoMoreSplits() {
    reader.notifyNoMoreSplits();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    reader.handleSourceEvents(event);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    reader.notifyCheckpointComplete(checkpointId);
  }

  @Override
  public void notifyCheckpointAborted(long checkpointId) throws Exception {
    reader.notifyCheckpointAborted(checkpointId);
  }

  @Override
  public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
    reader.pauseOrResumeSplits(toPause, toResume);
  }

  @Override
  public void close() throws Exception {
    try (gate) {
      reader.close();
    }
  }
}
