package io.sluice.kafka.sink;

import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks into the savepoint that a job started from. */
final class Savepoints {
  private static final Logger LOG = LoggerFactory.getLogger(Savepoints.class);

  private Savepoints() {}

  /** Whether it is this checkpoint, and was made by a stop, which commits its transactions. */
  static boolean isStop(String path, long checkpointId) {
    try (DataInputStream in =
        new DataInputStream(
            AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path)
                .getMetadataHandle()
                .openInputStream())) {
      CheckpointMetadata metadata =
          Checkpoints.loadCheckpointMetadata(
              in, Thread.currentThread().getContextClassLoader(), path);
      CheckpointProperties kind = metadata.getCheckpointProperties();
      return metadata.getCheckpointId() == checkpointId && kind != null && kind.isSynchronous();
    } catch (IOException e) {
      LOG.warn("Could not read the savepoint that the job started from", e);
      return false;
    }
  }
}
