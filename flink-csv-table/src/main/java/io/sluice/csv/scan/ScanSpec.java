package io.sluice.csv.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.DeadLetters;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.FileFilter;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.read.TableSpec;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * All that a scan of a table needs.
 *
 * @param splitBytes the size of a large file's pieces, or null to follow the parallelism
 * @param monitorInterval null for a bounded scan
 */
@Internal
public record ScanSpec(
    TableSpec table,
    FileListing files,
    @Nullable Long splitBytes,
    @Nullable Duration monitorInterval,
    @Nullable Path deadLetterPath,
    boolean failsOnChange)
    implements Serializable {

  private static final long SMALLEST_SPLIT = 16 << 20;
  private static final int SPLITS_PER_READER = 4;

  public static ScanSpec of(TableSpec table, ReadableConfig options) {
    Long splitBytes =
        options.getOptional(CsvOptions.SPLIT_SIZE).map(MemorySize::getBytes).orElse(null);
    Duration interval = options.get(FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL);
    if (splitBytes != null && splitBytes < 1) {
      throw notPositive(CsvOptions.SPLIT_SIZE);
    } else if (interval != null && interval.toMillis() < 1) {
      throw notPositive(FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL);
    }
    Path deadLetters =
        options.getOptional(CsvOptions.DEAD_LETTER_PATH).map(FileListing::absolute).orElse(null);
    return new ScanSpec(
        table,
        FileListing.of(options),
        splitBytes,
        interval,
        deadLetters,
        options.get(CsvOptions.FAIL_ON_DATA_LOSS));
  }

  private static ValidationException notPositive(ConfigOption<?> option) {
    return new ValidationException("The option '%s' must be above zero.".formatted(option.key()));
  }

  /** One split for each file that is not empty and that the query's filter does not rule out. */
  List<FileSourceSplit> wholeFiles(ScanPlan plan, boolean mustMatch) throws IOException {
    List<FileStatus> listed = files.list();
    if (listed.isEmpty() && mustMatch && files.isGlob()) {
      throw new FileNotFoundException("No file matches the table's 'path': " + files.path());
    }
    return listed.stream()
        .filter(file -> file.getLen() > 0)
        .map(
            file ->
                split(file.getPath(), 0, file.getLen(), file.getModificationTime(), file.getLen()))
        .filter(file -> FileFilter.mayMatch(file, table, plan))
        .toList();
  }

  /** Cuts large files at any byte: each reader finds the first record of its piece. */
  List<FileSourceSplit> cut(List<FileSourceSplit> wholeFiles, int parallelism) {
    long total = wholeFiles.stream().mapToLong(FileSourceSplit::length).sum();
    long share = parallelism == 1 ? total : total / SPLITS_PER_READER / parallelism + 1;
    long size = splitBytes != null ? splitBytes : Math.max(SMALLEST_SPLIT, share);
    List<FileSourceSplit> splits = new ArrayList<>();
    for (FileSourceSplit file : wholeFiles) {
      long count = maySplit(file) ? (file.length() - 1) / size + 1 : 1;
      long piece = (file.length() - 1) / count + 1;
      // A last piece within a byte-order mark's length of the end could begin past the text.
      for (long at = 0; at < file.length(); ) {
        long length = file.length() - at - piece < Integer.BYTES ? file.length() - at : piece;
        splits.add(split(file.path(), at, length, file.fileModificationTime(), file.fileSize()));
        at += length;
      }
    }
    return splits;
  }

  ChangedFiles changes() {
    return failsOnChange ? ChangedFiles.FAIL : ChangedFiles.LOG_ONLY;
  }

  ScanGate<RawRecord> gate(long limit, SourceReaderMetricGroup metrics) {
    DeadLetters<RawRecord> letters =
        table.onError() == OnError.DEAD_LETTER
            ? new DeadLetterFiles(requireNonNull(deadLetterPath))
            : null;
    return new ScanGate<>(table.onError(), limit, metrics, RawRecord::place, letters);
  }

  private boolean maySplit(FileSourceSplit file) {
    return Compression.ofFile(file.path().getName()) == Compression.NONE
        && table.format().charset().equals(UTF_8.name())
        && table.format().syntax().hasDistinctLineEnds();
  }

  private static FileSourceSplit split(
      Path path, long offset, long length, long modified, long size) {
    return new FileSourceSplit(path + "@" + offset, path, offset, length, modified, size);
  }
}
