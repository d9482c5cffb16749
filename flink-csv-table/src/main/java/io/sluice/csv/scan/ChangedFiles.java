package io.sluice.csv.scan;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileVersion;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a scan does when a file changes under it, so that rows would be missed or mixed. */
enum ChangedFiles {
  FAIL,
  LOG_ONLY;

  private static final Logger LOG = LoggerFactory.getLogger(ChangedFiles.class);

  void beforeReading(CsvFile file, FileSourceSplit split) {
    FileVersion listed = FileVersion.of(split);
    boolean whole = split.length() == split.fileSize() && split.getReaderPosition().isEmpty();
    // Each machine may have its own copy of a file. That does no harm if one reads all of it.
    if (!whole || listed.size() != file.version().size()) {
      compare(split.path(), listed, file.version(), "since it was listed");
    }
  }

  void afterReading(CsvFile file) throws IOException {
    Path path = file.text().path();
    try {
      compare(path, file.version(), FileVersion.now(path), "while it was read");
    } catch (FileNotFoundException e) {
      LOG.debug("{} was removed once it was open, which loses none of it", path, e);
    }
  }

  void compare(Path path, FileVersion before, FileVersion now, String when) {
    if (before.matches(now)) {
      return;
    }
    String change =
        "FILE_CHANGED: %s has changed %s: it had %s, and has %s."
            .formatted(path, when, before, now);
    if (this == FAIL) {
      throw new BadRecordException(
          change
              + " Put it back as it was, or read it again from a fresh start. Write new files under a hidden name,"
              + " and rename them when complete. To go on and miss the change, set '%s' to false."
                  .formatted(CsvOptions.FAIL_ON_DATA_LOSS.key()));
    }
    LOG.warn(change);
  }
}
