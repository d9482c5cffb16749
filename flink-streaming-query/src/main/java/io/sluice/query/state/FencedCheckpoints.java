package io.sluice.query.state;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.CheckpointMetadataOutputStream;
import org.apache.flink.runtime.state.CheckpointStorage;
import org.apache.flink.runtime.state.CheckpointStorageAccess;
import org.apache.flink.runtime.state.CheckpointStorageFactory;
import org.apache.flink.runtime.state.CheckpointStorageLocation;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStorageLocation;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;

/**
 * Flink's checkpoint storage, for a location that is held by a lease. A checkpoint counts only if
 * the run still holds the lease after storing it. Sinks commit only what such a checkpoint has, and
 * a later run resumes from it, so the two never commit different things.
 */
@Internal
public final class FencedCheckpoints implements CheckpointStorageFactory<CheckpointStorage> {
  private static final ConfigOption<String> FILE =
      ConfigOptions.key("sluice.lease.file").stringType().noDefaultValue();
  private static final ConfigOption<String> RUN =
      ConfigOptions.key("sluice.lease.run").stringType().noDefaultValue();

  static void use(Configuration config, Holder holder) {
    config
        .set(CheckpointingOptions.CHECKPOINT_STORAGE, FencedCheckpoints.class.getName())
        .set(FILE, holder.file().toString())
        .set(RUN, holder.run());
  }

  @Override
  public CheckpointStorage createFromConfig(ReadableConfig config, ClassLoader classes) {
    return new Storage(
        FileSystemCheckpointStorage.createFromConfig(config, classes),
        new Holder(new Path(config.get(FILE)), config.get(RUN)));
  }

  private record Storage(FileSystemCheckpointStorage files, Fence fence)
      implements CheckpointStorage {

    @Override
    public CompletedCheckpointStorageLocation resolveCheckpoint(String pointer) throws IOException {
      return files.resolveCheckpoint(pointer);
    }

    @Override
    public CheckpointStorageAccess createCheckpointStorage(JobID job) throws IOException {
      return new FsCheckpointStorageAccess(
          files.getCheckpointPath(),
          files.getSavepointPath(),
          job,
          files.getMinFileSizeThreshold(),
          files.getWriteBufferSize()) {
        @Override
        public CheckpointStorageLocation initializeLocationForCheckpoint(long id)
            throws IOException {
          fence.check();
          return fenced(fileSystem, super.initializeLocationForCheckpoint(id));
        }

        @Override
        protected CheckpointStorageLocation createSavepointLocation(
            FileSystem system, Path folder) {
          return fenced(system, super.createSavepointLocation(system, folder));
        }
      };
    }

    private CheckpointStorageLocation fenced(
        FileSystem system, CheckpointStorageLocation location) {
      FsCheckpointStorageLocation plain = (FsCheckpointStorageLocation) location;
      return new FsCheckpointStorageLocation(
          system,
          plain.getCheckpointDirectory(),
          plain.getSharedStateDirectory(),
          plain.getTaskOwnedStateDirectory(),
          plain.getLocationReference(),
          files.getMinFileSizeThreshold(),
          files.getWriteBufferSize()) {
        @Override
        public CheckpointMetadataOutputStream createMetadataOutputStream() throws IOException {
          fence.check();
          return new Metadata(super.createMetadataOutputStream(), fence);
        }
      };
    }
  }

  private static final class Metadata extends CheckpointMetadataOutputStream {
    private final CheckpointMetadataOutputStream out;
    private final Fence fence;

    Metadata(CheckpointMetadataOutputStream out, Fence fence) {
      this.out = out;
      this.fence = fence;
    }

    @Override
    public CompletedCheckpointStorageLocation closeAndFinalizeCheckpoint() throws IOException {
      CompletedCheckpointStorageLocation stored = out.closeAndFinalizeCheckpoint();
      fence.check();
      return stored;
    }

    @Override
    public long getPos() throws IOException {
      return out.getPos();
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      out.write(bytes, from, length);
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void sync() throws IOException {
      out.sync();
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
