package io.sluice.query.source;

import io.sluice.core.once.ForwardingReader;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** A reader that writes to a {@link HeldOutput}. */
final class TimeHoldingReader<T, SplitT extends SourceSplit> extends ForwardingReader<T, SplitT> {
  private @Nullable HeldOutput<T> held;
  private boolean hasAllSplits;

  TimeHoldingReader(SourceReader<T, SplitT> reader) {
    super(reader);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    if (held == null) {
      held = new HeldOutput<>(output);
    }
    if (hasAllSplits) {
      held.noMoreSplits();
    }
    return super.pollNext(held);
  }

  @Override
  public void notifyNoMoreSplits() {
    hasAllSplits = true;
    super.notifyNoMoreSplits();
  }
}
