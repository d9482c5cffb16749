package io.sluice.csv.sink;

import io.sluice.csv.scan.FileListing;
import io.sluice.csv.write.CsvWriters;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Brings the committed parts of a batch job to their place. */
sealed interface Publication extends Serializable {
  /** A hidden folder of the job's own, which goes once it has published. */
  Path staging();

  /** The folder that the parts are written to. */
  default Path folder() {
    return staging();
  }

  /**
   * @param parts the complete files, by their paths below {@link #folder}
   */
  void publish(Set<String> parts) throws IOException;

  private static void move(Path from, Path to) throws IOException {
    FileSystem files = to.getFileSystem();
    files.mkdirs(to.getParent());
    if (!files.rename(from, to)) {
      throw new IOException("Could not move %s to %s".formatted(from, to));
    }
  }

  /** More parts in the table's folder, which committing has put in their place. */
  record Addition(Path staging, Path folder) implements Publication {
    @Override
    public void publish(Set<String> parts) throws IOException {
      staging.getFileSystem().delete(staging, true);
    }
  }

  /** The one file that the table's path names. */
  record OneFile(Path staging, Path file, boolean overwrite, CsvWriters writers)
      implements Publication {
    static String alreadyExists(Path file) {
      return ("The file %s exists, and INSERT INTO never replaces one. Use INSERT OVERWRITE, or a folder as the table's 'path'.")
          .formatted(file);
    }

    @Override
    public void publish(Set<String> parts) throws IOException {
      FileSystem files = file.getFileSystem();
      if (parts.size() > 1) {
        throw new IOException("Expected one file in %s, but found %s".formatted(staging, parts));
      }
      Path written = new Path(staging, parts.isEmpty() ? "empty" : parts.iterator().next());
      if (parts.isEmpty()) {
        try (FSDataOutputStream out = files.create(written, FileSystem.WriteMode.OVERWRITE)) {
          writers.create(out).finish();
        }
      }
      if (!files.exists(file)) {
        move(written, file);
      } else if (!overwrite) {
        files.delete(staging, true);
        throw new IOException(alreadyExists(file));
      } else if (!files.rename(written, file)) {
        // The local file system replaces a file in one step. The others refuse to.
        files.delete(file, false);
        move(written, file);
      }
      files.delete(staging, true);
    }
  }

  /**
   * Replaces the files of each partition that was written.
   *
   * @param named the partition that the statement names in full, which is emptied even if no row
   *     came; the empty string for a table without partitions
   */
  record Replacement(Path staging, FileListing table, @Nullable String named)
      implements Publication {
    @Override
    public void publish(Set<String> parts) throws IOException {
      FileSystem files = staging.getFileSystem();
      Set<Path> folders = new HashSet<>();
      if (named != null) {
        folders.add(named.isEmpty() ? table.path() : new Path(table.path(), named));
      }
      Set<String> names = new HashSet<>();
      for (String part : parts) {
        Path target = new Path(table.path(), part);
        move(new Path(staging, part), target);
        folders.add(target.getParent());
        names.add(target.getName());
      }
      for (Path folder : folders) {
        files.mkdirs(folder);
        for (FileStatus old : new FileListing(folder, table.pattern()).list()) {
          Path path = old.getPath();
          if (!names.contains(path.getName()) && !files.delete(path, false) && files.exists(path)) {
            throw new IOException("Could not delete " + path);
          }
        }
      }
      files.delete(staging, true);
    }
  }
}
