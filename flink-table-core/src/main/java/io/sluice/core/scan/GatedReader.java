package io.sluice.core.scan;

import io.sluice.core.once.ForwardingReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/**
 * Wraps one of Flink's source readers with what a deserializer cannot do: it stores dead letters
 * before the checkpoint that passes them, and ends at a LIMIT.
 */
@Internal
public class GatedReader<S extends SourceSplit> extends ForwardingReader<RowData, S> {
  private final ScanGate<?> gate;

  public GatedReader(SourceReader<RowData, S> reader, ScanGate<?> gate) {
    super(reader);
    this.gate = gate;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    InputStatus status = gate.limitReached() ? InputStatus.END_OF_INPUT : super.pollNext(output);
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
    return super.snapshotState(checkpointId);
  }

  @Override
  public void close() throws Exception {
    try (gate) {
      super.close();
    }
  }
}
