package io.sluice.cli.jobs;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** The last operator of a query, which puts its rows into a {@link ResultSpool}. */
final class ResultWriter<T> extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<T, Void> {
  private static final long serialVersionUID = 1L;

  private record Attempt<T>(
      ResultSpool spool,
      TypeSerializer<T> serializer,
      DataOutputSerializer bytes,
      ListState<Long> checkpoint) {}

  private final UUID spoolId;
  private transient @Nullable Attempt<T> attempt;

  ResultWriter(UUID spoolId) {
    this.spoolId = spoolId;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    attempt =
        new Attempt<>(
            ResultSpool.find(spoolId),
            getOperatorConfig().getTypeSerializerIn(0, getUserCodeClassloader()),
            new DataOutputSerializer(256),
            // Flink names the restored checkpoint only to a task that has state.
            context
                .getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("checkpoint", LongSerializer.INSTANCE)));
    attempt.spool.rewindTo(context.getRestoredCheckpointId().orElse(0));
  }

  @Override
  public void processElement(StreamRecord<T> row) throws Exception {
    Attempt<T> to = requireNonNull(attempt);
    to.bytes.clear();
    to.serializer.serialize(row.getValue(), to.bytes);
    to.spool.add(to.bytes.getCopyOfBuffer());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    requireNonNull(attempt).checkpoint.update(List.of(context.getCheckpointId()));
    attempt.spool.barrier(context.getCheckpointId());
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    requireNonNull(attempt).spool.release(checkpoint);
  }
}
