package io.sluice.csv.sink;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.core.io.SimpleVersionedSerialization.readVersionAndDeserializeList;
import static org.apache.flink.core.io.SimpleVersionedSerialization.writeVersionAndSerializeList;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.SupportsConcurrentExecutionAttempts;
import org.apache.flink.api.common.io.FinalizeOnMaster;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BulkBucketWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.InProgressFileWriter.PendingFileRecoverable;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Commits a batch job's parts once the whole job has succeeded, where Flink's own committer would
 * not wait for the job's other statements. Each writer leaves a list of its parts in the staging
 * folder, and the JobManager takes those of the attempts that finished.
 */
final class BatchCommit
    implements OutputFormat<CommittableMessage<FileSinkCommittable>>,
        FinalizeOnMaster,
        SupportsConcurrentExecutionAttempts {
  private static final long serialVersionUID = 1L;

  private final PartsSink parts;
  private final Publication publication;
  private transient @Nullable Path ownList;

  /** Null until the writer's input has ended. */
  private transient @Nullable List<FileSinkCommittable> finished;

  BatchCommit(PartsSink parts, Publication publication) {
    this.parts = parts;
    this.publication = publication;
  }

  @Override
  public void configure(Configuration unused) {}

  @Override
  public void open(InitializationContext task) {
    ownList = list(task.getTaskNumber(), task.getAttemptNumber());
  }

  @Override
  public void writeRecord(CommittableMessage<FileSinkCommittable> message) {
    if (finished == null) {
      finished = new ArrayList<>();
    }
    if (message instanceof CommittableWithLineage<FileSinkCommittable> part
        && part.getCommittable().hasPendingFile()) {
      finished.add(part.getCommittable());
    }
  }

  @Override
  public void close() throws IOException {
    if (finished != null) {
      try (DataOutputViewStreamWrapper out =
          new DataOutputViewStreamWrapper(
              files().create(requireNonNull(ownList), FileSystem.WriteMode.OVERWRITE))) {
        writeVersionAndSerializeList(parts.getCommittableSerializer(), finished, out);
      }
    }
  }

  @Override
  public void finalizeGlobal(FinalizationContext job) {
    try {
      List<FileSinkCommittable> all = new ArrayList<>();
      for (int task = 0; task < job.getParallelism(); task++) {
        all.addAll(read(list(task, job.getFinishedAttempt(task))));
      }
      publication.publish(commit(all));
    } catch (IOException e) {
      // A restart would write every row again, beside those that are committed already.
      throw new SuppressRestartsException(e);
    }
  }

  private List<FileSinkCommittable> read(Path list) throws IOException {
    if (!files().exists(list)) {
      throw new IOException(
          "The JobManager cannot find %s, which a writer has made. A table's 'path' must be on a file system that all machines share."
              .formatted(list));
    }
    try (DataInputViewStreamWrapper in = new DataInputViewStreamWrapper(files().open(list))) {
      return readVersionAndDeserializeList(parts.getCommittableSerializer(), in);
    }
  }

  /** Returns the parts' paths below their folder. */
  private Set<String> commit(List<FileSinkCommittable> all) throws IOException {
    BucketWriter<RowData, String> committer =
        new BulkBucketWriter<>(files().createRecoverableWriter(), parts.writers());
    Set<String> paths = new HashSet<>();
    for (FileSinkCommittable part : all) {
      PendingFileRecoverable file = requireNonNull(part.getPendingFile());
      committer.recoverPendingFile(file).commit();
      String name = requireNonNull(file.getPath()).getName();
      paths.add(part.getBucketId().isEmpty() ? name : part.getBucketId() + Path.SEPARATOR + name);
    }
    return paths;
  }

  private Path list(int task, int attempt) {
    return new Path(publication.staging(), ".parts-" + task + "-" + attempt);
  }

  private FileSystem files() throws IOException {
    return publication.staging().getFileSystem();
  }
}
