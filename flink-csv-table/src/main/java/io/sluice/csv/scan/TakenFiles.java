package io.sluice.csv.scan;

import io.sluice.csv.read.FileVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.core.fs.Path;

/**
 * The files that a scan has taken on, and how each was then. Flink's state has a place only for
 * their paths, so each version is stored as a split of no length, which no real split is.
 */
final class TakenFiles {
  private final Map<Path, Optional<FileVersion>> versions = new HashMap<>();
  private final ChangedFiles changes;

  TakenFiles(PendingSplitsCheckpoint<FileSourceSplit> state, ChangedFiles changes) {
    this.changes = changes;
    state.getAlreadyProcessedPaths().forEach(path -> versions.put(path, Optional.empty()));
    state.getSplits().stream().filter(split -> split.length() == 0).forEach(this::add);
  }

  static List<FileSourceSplit> pendingIn(PendingSplitsCheckpoint<FileSourceSplit> state) {
    return state.getSplits().stream().filter(split -> split.length() > 0).toList();
  }

  void add(FileSourceSplit file) {
    versions.put(file.path(), Optional.of(FileVersion.of(file)));
  }

  /** The files of a listing that are not yet taken. The others must be as they were. */
  List<FileSourceSplit> newAmong(List<FileSourceSplit> listing) {
    List<FileSourceSplit> fresh = new ArrayList<>();
    for (FileSourceSplit file : listing) {
      Optional<FileVersion> taken = versions.get(file.path());
      if (taken == null) {
        fresh.add(file);
      } else {
        taken.ifPresent(
            then ->
                changes.compare(
                    file.path(), then, FileVersion.of(file), "since the query took it"));
        add(file);
      }
    }
    return fresh;
  }

  PendingSplitsCheckpoint<FileSourceSplit> stateWith(Collection<FileSourceSplit> pending) {
    List<FileSourceSplit> splits = new ArrayList<>(pending);
    versions.forEach(
        (path, version) ->
            version.ifPresent(
                then ->
                    splits.add(
                        new FileSourceSplit("", path, 0, 0, then.modifiedMillis(), then.size()))));
    return PendingSplitsCheckpoint.fromCollectionSnapshot(splits, versions.keySet());
  }
}
