package io.sluice.query.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.scan.FileListing;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** Small operations on any of Flink's file systems. */
@Internal
public final class Folders {
  private static final int DELETE_ATTEMPTS = 1000;

  private Folders() {}

  /** A path with a scheme, which means the same in every process. */
  public static Path absolute(String path) throws IOException {
    Path given = new Path(path);
    FileSystem files = given.getFileSystem();
    return files.isDistributedFS()
        ? given.makeQualified(files)
        : new Path("file", null, new File(given.getPath()).getAbsolutePath());
  }

  /** A folder's entries; none if it is missing. */
  public static List<FileStatus> list(Path folder) throws IOException {
    if (!exists(folder)) {
      return List.of();
    }
    try {
      return FileListing.entries(folder.getFileSystem(), folder);
    } catch (IOException e) {
      if (exists(folder)) {
        throw e;
      }
      return List.of();
    }
  }

  public static boolean exists(Path path) throws IOException {
    return path.getFileSystem().exists(path);
  }

  public static void delete(Path path) throws IOException {
    // An attempt ends at a file that has just gone, and Flink deletes checkpoints after a job's
    // end.
    for (int attempt = 1; !path.getFileSystem().delete(path, true) && exists(path); attempt++) {
      if (attempt == DELETE_ATTEMPTS) {
        throw new IOException("Could not delete " + path);
      }
    }
  }

  public static String read(Path file) throws IOException {
    try (InputStream in = file.getFileSystem().open(file)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Writes a file that does not exist yet, so that nobody sees half of it. */
  public static void write(Path file, String text) throws IOException {
    FileSystem files = file.getFileSystem();
    Path hidden = new Path(file.getParent(), "." + file.getName());
    try (FSDataOutputStream out = files.create(hidden, FileSystem.WriteMode.OVERWRITE)) {
      out.write(text.getBytes(UTF_8));
      out.sync();
    }
    if (!files.rename(hidden, file)) {
      throw new IOException("Could not write " + file);
    }
  }
}
