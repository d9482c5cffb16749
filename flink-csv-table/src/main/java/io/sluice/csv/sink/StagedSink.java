package io.sluice.csv.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashSet;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;

/** A sink for batch jobs whose output is published as a whole, once every part is committed. */
final class StagedSink
    implements Sink<RowData>,
        SupportsCommitter<FileSinkCommittable>,
        SupportsPostCommitTopology<FileSinkCommittable> {
  private static final long serialVersionUID = 1L;

  private final PartsSink parts;
  private final Publication publication;

  StagedSink(PartsSink parts, Publication publication) {
    this.parts = parts;
    this.publication = publication;
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
    return parts.createWriter(context);
  }

  @Override
  public Committer<FileSinkCommittable> createCommitter(CommitterInitContext context)
      throws IOException {
    return parts.createCommitter(context);
  }

  @Override
  public SimpleVersionedSerializer<FileSinkCommittable> getCommittableSerializer() {
    return parts.getCommittableSerializer();
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<FileSinkCommittable>> committed) {
    committed
        .global()
        .transform("Publish", Types.VOID, new Publisher(publication))
        .forceNonParallel();
  }

  private static final class Publisher extends AbstractStreamOperator<Void>
      implements OneInputStreamOperator<CommittableMessage<FileSinkCommittable>, Void>,
          BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final Publication publication;
    private final HashSet<String> parts = new HashSet<>();

    Publisher(Publication publication) {
      this.publication = publication;
    }

    @Override
    public void processElement(StreamRecord<CommittableMessage<FileSinkCommittable>> message) {
      if (message.getValue() instanceof CommittableWithLineage<FileSinkCommittable> committed
          && committed.getCommittable().hasPendingFile()) {
        String bucket = committed.getCommittable().getBucketId();
        String name =
            requireNonNull(committed.getCommittable().getPendingFile().getPath()).getName();
        parts.add(bucket.isEmpty() ? name : bucket + Path.SEPARATOR + name);
      }
    }

    @Override
    public void endInput() throws IOException {
      publication.publish(parts);
    }
  }
}
