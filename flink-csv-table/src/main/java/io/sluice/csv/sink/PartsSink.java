package io.sluice.csv.sink;

import io.sluice.csv.read.TableSpec;
import io.sluice.csv.write.CsvWriters;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.SupportsConcurrentExecutionAttempts;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.connector.file.sink.writer.FileWriter;
import org.apache.flink.connector.file.sink.writer.FileWriterBucketState;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/**
 * Flink's FileSink, with writers that delete what they had begun if they fail or are cancelled.
 *
 * @param staged whether the folder is the job's own, and goes too once it is empty
 */
record PartsSink(
    Path folder,
    boolean staged,
    TableSpec table,
    CsvWriters writers,
    PartRolling rolling,
    long checkMillis)
    implements Sink<RowData>,
        SupportsWriterState<RowData, FileWriterBucketState>,
        SupportsCommitter<FileSinkCommittable>,
        SupportsConcurrentExecutionAttempts {
  static final String EXTENSION = ".csv";

  @Override
  public StatefulSinkWriter<RowData, FileWriterBucketState> createWriter(WriterInitContext context)
      throws IOException {
    return restoreWriter(context, List.of());
  }

  @Override
  public StatefulSinkWriter<RowData, FileWriterBucketState> restoreWriter(
      WriterInitContext context, Collection<FileWriterBucketState> state) throws IOException {
    UnfinishedParts parts = newParts();
    return new Writer(files(parts).restoreWriter(context, state), parts);
  }

  @Override
  public Committer<FileSinkCommittable> createCommitter(CommitterInitContext context)
      throws IOException {
    return files(newParts()).createCommitter(context);
  }

  @Override
  public SimpleVersionedSerializer<FileWriterBucketState> getWriterStateSerializer() {
    return files(newParts()).getWriterStateSerializer();
  }

  @Override
  public SimpleVersionedSerializer<FileSinkCommittable> getCommittableSerializer() {
    return files(newParts()).getCommittableSerializer();
  }

  private UnfinishedParts newParts() {
    return new UnfinishedParts(folder, staged, EXTENSION + writers.compression().extension());
  }

  private FileSink<RowData> files(UnfinishedParts parts) {
    return FileSink.forBulkFormat(folder, writers)
        .withBucketAssigner(new PartitionBuckets(table, parts::writesTo))
        .withRollingPolicy(rolling)
        .withBucketCheckInterval(checkMillis)
        .withOutputFileConfig(parts)
        .build();
  }

  private record Writer(FileWriter<RowData> files, UnfinishedParts parts)
      implements StatefulSinkWriter<RowData, FileWriterBucketState>,
          CommittingSinkWriter<RowData, FileSinkCommittable> {

    @Override
    public void write(RowData row, Context context) throws IOException, InterruptedException {
      files.write(row, context);
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
      files.flush(endOfInput);
    }

    @Override
    public Collection<FileSinkCommittable> prepareCommit() throws IOException {
      Collection<FileSinkCommittable> finished = files.prepareCommit();
      parts.allFinished();
      return finished;
    }

    @Override
    public List<FileWriterBucketState> snapshotState(long checkpointId) throws IOException {
      return files.snapshotState(checkpointId);
    }

    @Override
    public void close() {
      files.close();
      parts.delete();
    }
  }
}
