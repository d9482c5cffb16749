package io.sluice.query.source;

import io.sluice.core.once.ForwardingReader;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;

/**
 * A reader that stays open after its input ends. Flink deletes the checkpoints of a job that
 * finishes, so the client stops the job with a savepoint instead, once all readers have ended.
 */
final class HeldReader<T, SplitT extends SourceSplit> extends ForwardingReader<T, SplitT> {
  private static final int POLLS_PER_REPORT = 8192;

  private final ReaderReport report;
  private final Consumer<WatermarkOutput> atEnd;
  private int polls;
  private boolean ended;

  HeldReader(SourceReader<T, SplitT> reader, ReaderReport report, Consumer<WatermarkOutput> atEnd) {
    super(reader);
    this.report = report;
    this.atEnd = atEnd;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    if (ended) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    InputStatus status = super.pollNext(output);
    if (status != InputStatus.MORE_AVAILABLE || ++polls % POLLS_PER_REPORT == 0) {
      report.update();
    }
    if (status != InputStatus.END_OF_INPUT) {
      return status;
    }
    ended = true;
    atEnd.accept(output);
    report.ended();
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return ended ? new CompletableFuture<>() : super.isAvailable();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    report.update();
    report.checkpointCompleted();
  }
}
