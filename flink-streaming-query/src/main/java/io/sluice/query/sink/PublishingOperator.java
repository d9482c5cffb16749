package io.sluice.query.sink;

import java.io.IOException;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Gathers changes, and publishes before each checkpoint and, if eager, many times a second. */
abstract class PublishingOperator extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<Row, Void> {
  private static final long serialVersionUID = 1L;
  static final long EAGER_MILLIS = 50;

  private final Publisher publisher;
  private final boolean eager;
  private boolean changed;
  private boolean inUpdate;

  PublishingOperator(Publisher publisher, boolean eager, boolean publishesAtStart) {
    this.publisher = publisher;
    this.eager = eager;
    changed = publishesAtStart;
  }

  abstract void add(Row change) throws IOException;

  /** The rows to publish now, or null if there is nothing to say. */
  abstract @Nullable List<Row> batch();

  @Override
  public void open() {
    if (eager) {
      getProcessingTimeService()
          .scheduleWithFixedDelay(
              time -> {
                if (!inUpdate) {
                  publish();
                }
              },
              EAGER_MILLIS,
              EAGER_MILLIS);
    }
  }

  @Override
  public void processElement(StreamRecord<Row> record) throws IOException {
    inUpdate = record.getValue().getKind() == RowKind.UPDATE_BEFORE;
    changed = true;
    add(record.getValue());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    publish();
  }

  @Override
  public void finish() throws IOException {
    publish();
  }

  final void publish() throws IOException {
    List<Row> rows = changed ? batch() : null;
    changed = false;
    if (rows != null) {
      publisher.publish(rows);
    }
  }
}
