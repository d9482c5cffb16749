package io.sluice.csv.sink;

import io.sluice.csv.scan.FileListing;
import java.io.IOException;
import java.util.HashSet;
import java.util.UUID;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.slf4j.LoggerFactory;

/**
 * The parts that one writer has begun since it last handed its parts over. They have a prefix of
 * their own, so that they can be found and deleted without touching one that a checkpoint refers
 * to.
 */
final class UnfinishedParts extends OutputFileConfig {
  private static final long serialVersionUID = 1L;

  private final Path root;
  private final boolean staged;
  private final HashSet<String> buckets = new HashSet<>();
  private String prefix = newPrefix();

  UnfinishedParts(Path root, boolean staged, String suffix) {
    super("", suffix);
    this.root = root;
    this.staged = staged;
  }

  @Override
  public String getPartPrefix() {
    return prefix;
  }

  void writesTo(String bucket) {
    buckets.add(bucket);
  }

  void allFinished() {
    buckets.clear();
    prefix = newPrefix();
  }

  void delete() {
    for (String bucket : buckets) {
      Path folder = bucket.isEmpty() ? root : new Path(root, bucket);
      try {
        deleteIn(folder);
      } catch (IOException e) {
        LoggerFactory.getLogger(UnfinishedParts.class)
            .warn("Could not delete the unfinished parts in {}", folder, e);
      }
    }
  }

  private void deleteIn(Path folder) throws IOException {
    FileSystem files = folder.getFileSystem();
    for (FileStatus file : FileListing.entries(files, folder)) {
      if (file.getPath().getName().startsWith("." + prefix)) {
        files.delete(file.getPath(), false);
      }
    }
    for (Path up = folder;
        staged && up.depth() >= root.depth() && FileListing.entries(files, up).isEmpty();
        up = up.getParent()) {
      files.delete(up, false);
    }
  }

  private static String newPrefix() {
    return "part-" + UUID.randomUUID().toString().substring(24);
  }
}
