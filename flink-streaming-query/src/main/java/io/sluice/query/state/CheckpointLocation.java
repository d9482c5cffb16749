package io.sluice.query.state;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.api.ValidationException;

/**
 * The folder in which a query keeps its progress, locked for one run.
 *
 * <pre>
 * query      the layout's version, the query's id, and its fingerprint
 * lock
 * holder     on a remote file system, the run that has the lock
 * state/     Flink's savepoints, and a folder of checkpoints for each job
 * console/   tables on their way to the console
 * ending     there while a job runs that will end by itself; the id of the state it began with
 * finished   there once it has, which leaves no state
 * </pre>
 */
@Internal
public final class CheckpointLocation implements Closeable {
  private static final String LAYOUT = "Sluice checkpoint location, layout 1";
  private static final Duration LEASE_PERIOD = Duration.ofSeconds(2);

  /** The newest, the one to fall back on if its rows were lost, and the one before that. */
  public static final int STATES_KEPT = 3;

  private final Path root;
  private final Closeable lock;

  private CheckpointLocation(Path root, Closeable lock) {
    this.root = root;
    this.lock = lock;
  }

  public static CheckpointLocation lock(String folder) throws IOException, InterruptedException {
    Path root = Folders.absolute(folder);
    Path lockFile = new Path(root, "lock");
    if (!Folders.exists(lockFile)
        && !Folders.exists(new Path(root, "query"))
        && Folders.list(root).stream()
            .anyMatch(entry -> !isHidden(entry) && !entry.getPath().getName().equals("lock"))) {
      throw new ValidationException(
          "The checkpoint location " + folder + " holds other files. Give a new or empty folder.");
    }
    root.getFileSystem().mkdirs(root);
    Optional<? extends Closeable> lock =
        root.getFileSystem().isDistributedFS()
            ? Lease.tryLock(lockFile, LEASE_PERIOD)
            : LocalLock.tryLock(java.nio.file.Path.of(lockFile.getPath()));
    return new CheckpointLocation(
        root,
        lock.orElseThrow(
            () ->
                new ValidationException(
                    "Another run is using the checkpoint location "
                        + folder
                        + ". Stop it, or give this query a location of its own.")));
  }

  /** A location for one run, which is deleted when closed. */
  public static CheckpointLocation temporary() throws IOException {
    Path root = Folders.absolute(Files.createTempDirectory("sluice-query").toString());
    return new CheckpointLocation(root, () -> Folders.delete(root));
  }

  private static boolean isHidden(FileStatus entry) {
    return entry.getPath().getName().startsWith(".")
        || entry.getPath().getName().equals("lost+found");
  }

  public Fence fence() {
    return lock instanceof Lease lease ? lease.holder() : Fence.NONE;
  }

  /** Whether another run is known to have taken over. Unlike the fence, this reads nothing. */
  public boolean isLost() {
    return lock instanceof Lease lease && lease.isLost();
  }

  /** Has a job complete its checkpoints only while this run holds the location. */
  public void fenceCheckpoints(Configuration job) {
    if (lock instanceof Lease lease) {
      FencedCheckpoints.use(job, lease.holder());
    }
  }

  /** The id of the query that has run here, if one has. */
  public Optional<String> queryId() throws IOException {
    return description().stream().skip(1).findFirst();
  }

  /** Records which query runs here, or refuses one that cannot go on from the stored state. */
  public void claim(String queryId, String fingerprint) throws IOException {
    if (Folders.exists(new Path(root, "finished"))) {
      throw new ValidationException(
          "The query of the checkpoint location "
              + root
              + " has read all its input. Use a new location to run it again.");
    }
    Path ending = new Path(root, "ending");
    if (Folders.exists(ending) && newestState() <= Long.parseLong(Folders.read(ending))) {
      throw new ValidationException(
          "The last run of the checkpoint location "
              + root
              + " was killed, perhaps after it had written all its rows. Look at its output, and use a new location to run it again.");
    }
    List<String> stored = description().stream().skip(2).toList();
    List<String> wanted = fingerprint.lines().toList();
    if (stored.equals(wanted)) {
      return;
    }
    if (!states().isEmpty()) {
      int line = Arrays.mismatch(stored.toArray(), wanted.toArray());
      throw new ValidationException(
          """
          This query does not fit the state in the checkpoint location %s. The first difference:
            stored: %s
            now:    %s
          Run the stored query, or give this one a new location, where it starts from the beginning."""
              .formatted(root, lineOf(stored, line), lineOf(wanted, line)));
    }
    Folders.delete(new Path(root, "query"));
    Folders.write(new Path(root, "query"), String.join("\n", LAYOUT, queryId, fingerprint, ""));
  }

  private static String lineOf(List<String> lines, int index) {
    return index < lines.size() ? lines.get(index) : "(nothing)";
  }

  private List<String> description() throws IOException {
    Path file = new Path(root, "query");
    List<String> lines =
        Folders.exists(file) ? Folders.read(file).lines().toList() : List.of(LAYOUT);
    if (!lineOf(lines, 0).equals(LAYOUT)) {
      throw new ValidationException(
          "The checkpoint location "
              + root
              + " was not written by this version of Sluice: its file 'query' does not start with '"
              + LAYOUT
              + "'.");
    }
    return lines;
  }

  /** Newest first. */
  public List<StoredState> states() throws IOException {
    return StoredState.in(stateFolder());
  }

  /** Deletes the savepoints and the jobs' folders that hold none of the newest states. */
  public void prune() throws IOException {
    // Listed first, so that a stall cannot put the states of a later run among them.
    List<FileStatus> entries = Folders.list(stateFolder());
    Set<String> kept = new HashSet<>();
    states().stream()
        .limit(STATES_KEPT)
        .forEach(
            state ->
                kept.addAll(
                    List.of(state.folder().getName(), state.folder().getParent().getName())));
    fence().check();
    for (FileStatus entry : entries) {
      if (!kept.contains(entry.getPath().getName())) {
        // May fail while Flink is deleting the same files. Then the next run takes what is left.
        entry.getPath().getFileSystem().delete(entry.getPath(), true);
      }
    }
  }

  /**
   * Flink deletes the checkpoints of a job that ends by itself, so after a kill that job looks like
   * one that never began. This mark tells them apart, until the client has seen how the job ended.
   */
  public void markEnding() throws IOException {
    clearEnding();
    Folders.write(new Path(root, "ending"), Long.toString(newestState()));
  }

  public void clearEnding() throws IOException {
    Folders.delete(new Path(root, "ending"));
  }

  private long newestState() throws IOException {
    return states().stream().mapToLong(StoredState::id).findFirst().orElse(0);
  }

  public void markFinished() throws IOException {
    Folders.write(new Path(root, "finished"), "");
  }

  public Path stateFolder() {
    return new Path(root, "state");
  }

  public Path consoleFolder() {
    return new Path(root, "console");
  }

  public boolean contains(Path path) {
    return (path + "/").startsWith(root + "/");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
