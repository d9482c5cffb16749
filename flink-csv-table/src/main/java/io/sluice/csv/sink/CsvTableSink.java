package io.sluice.csv.sink;

import static io.sluice.csv.sink.PartsSink.EXTENSION;
import static org.apache.flink.connector.file.table.FileSystemConnectorOptions.SINK_ROLLING_POLICY_CHECK_INTERVAL;
import static org.apache.flink.connector.file.table.FileSystemConnectorOptions.SINK_ROLLING_POLICY_FILE_SIZE;
import static org.apache.flink.connector.file.table.FileSystemConnectorOptions.SINK_ROLLING_POLICY_INACTIVITY_INTERVAL;
import static org.apache.flink.connector.file.table.FileSystemConnectorOptions.SINK_ROLLING_POLICY_ROLLOVER_INTERVAL;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.Target;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.core.sink.Checkpoints;
import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.RowReader;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.scan.FileListing;
import io.sluice.csv.write.CsvWriters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.sink.legacy.OutputFormatSinkFunction;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows as parts in its folder or, in batch mode, as the one file that it names.
 */
@Internal
public final class CsvTableSink
    implements DynamicTableSink, SupportsOverwrite, SupportsPartitioning {
  private static final int BUFFERS_PER_PART = 16;

  /** Small, since a writer may have thousands of partitions open. */
  private static final int PARTITION_BUFFER_BYTES = 32 << 10;

  private final TableSpec table;
  private final FileListing files;
  private final Configuration options;
  private final boolean mayOverwrite;
  private boolean overwrite;
  private Map<String, String> staticPartition = Map.of();

  public CsvTableSink(
      TableSpec table, FileListing files, Configuration options, boolean mayOverwrite) {
    this.mayOverwrite = mayOverwrite;
    this.table = table;
    this.files = files;
    this.options = options;
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.insertOnly();
  }

  @Override
  public void applyOverwrite(boolean replaces) {
    if (replaces && !mayOverwrite) {
      throw new ValidationException(
          "No statement deletes a file through a catalog. To replace this table's data, declare it yourself: SHOW CREATE TABLE gives the DDL.");
    }
    overwrite = replaces;
  }

  @Override
  public void applyStaticPartition(Map<String, String> partition) {
    staticPartition = Map.copyOf(partition);
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    Publication publication;
    try {
      publication = publication(context.isBounded());
    } catch (IOException e) {
      throw new UncheckedIOException("Could not look at " + files.path(), e);
    }
    boolean oneFile = publication instanceof Publication.OneFile;
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(
          ProviderContext provider, DataStream<RowData> rows) {
        Checkpoints.requireIfUnbounded(rows, "A CSV sink");
        Optional<Integer> parallelism = getParallelism();
        Consumer<Transformation<?>> sizing =
            step ->
                step.setParallelism(
                    parallelism.orElse(rows.getParallelism()), parallelism.isPresent());
        PartsSink parts = parts(publication == null ? files.path() : publication.folder(), oneFile);
        if (!parts.staged()) {
          makeFolder();
        }
        DataStreamSink<?> sink;
        if (publication == null) {
          sink = rows.sinkTo(parts);
        } else {
          SingleOutputStreamOperator<CommittableMessage<FileSinkCommittable>> written =
              rows.transform(
                  asSummaryString() + ": Writer",
                  CommittableMessageTypeInfo.of(parts::getCommittableSerializer),
                  new SinkWriterOperatorFactory<>(parts));
          provider.generateUid("csv-writer").ifPresent(written::uid);
          sizing.accept(written.getTransformation());
          sink =
              written.addSink(new OutputFormatSinkFunction<>(new BatchCommit(parts, publication)));
        }
        provider.generateUid("csv").ifPresent(sink::uid);
        sizing.accept(sink.getTransformation());
        return sink.name(asSummaryString());
      }

      @Override
      public Optional<Integer> getParallelism() {
        return oneFile ? Optional.of(1) : options.getOptional(FactoryUtil.SINK_PARALLELISM);
      }
    };
  }

  @Override
  public DynamicTableSink copy() {
    CsvTableSink copy = new CsvTableSink(table, files, options, mayOverwrite);
    copy.overwrite = overwrite;
    copy.staticPartition = staticPartition;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return CsvOptions.CONNECTOR;
  }

  /** How the output gets to its place; null in streaming mode, where checkpoints commit it. */
  private @Nullable Publication publication(boolean batch) throws IOException {
    Path path = files.path();
    boolean exists = path.getFileSystem().exists(path);
    if (!exists && path.getPath().matches(".*[*?].*")) {
      throw new ValidationException("A table whose 'path' is a glob cannot be written to: " + path);
    } else if (overwrite && !batch) {
      throw new ValidationException(
          "INSERT OVERWRITE needs batch mode: SET 'execution.runtime-mode' = 'batch'.");
    }
    boolean oneFile =
        exists
            ? files.isOneFile()
            : batch
                && table.partitionKeys().isEmpty()
                && Compression.plainName(path.getName())
                    .toLowerCase(Locale.ROOT)
                    .endsWith(EXTENSION);
    String staging = ".staging-" + UUID.randomUUID();
    if (!oneFile && overwrite) {
      return new Publication.Replacement(new Path(path, staging), files, namedPartition());
    } else if (!oneFile) {
      return batch ? new Publication.Addition(new Path(path, staging), path) : null;
    } else if (exists && !overwrite) {
      throw new ValidationException(Publication.OneFile.alreadyExists(path));
    } else if (!table.partitionKeys().isEmpty()) {
      throw new ValidationException(
          "A partitioned table needs a folder as its 'path', not the file " + path);
    }
    return new Publication.OneFile(
        new Path(path.getParent(), staging), path, overwrite, writers(true));
  }

  /** So that the table reads as empty, not as missing, while no row has been written. */
  private void makeFolder() {
    try {
      files.path().getFileSystem().mkdirs(files.path());
    } catch (IOException e) {
      throw new UncheckedIOException("Could not make the folder " + files.path(), e);
    }
  }

  private @Nullable String namedPartition() {
    if (!staticPartition.keySet().containsAll(table.partitionKeys())) {
      return null;
    }
    RowAssembler row = new RowAssembler(ScanPlan.of(table.type()), OnError.FAIL);
    row.begin();
    for (Target target : RowReader.columns(row, table).fields()) {
      Optional.ofNullable(staticPartition.get(target.name()))
          .ifPresent(value -> RowReader.folderSetter(target, value, table).run());
    }
    // A value that cannot be read here must not empty the partition of NULLs.
    return row.worstFault() == null
        ? new PartitionBuckets(table, bucket -> {}).getBucketId(row.finish(), null)
        : null;
  }

  private PartsSink parts(Path folder, boolean oneFile) {
    CsvWriters writers = writers(oneFile);
    PartRolling rolling =
        oneFile
            ? PartRolling.never()
            : new PartRolling(
                options.get(SINK_ROLLING_POLICY_FILE_SIZE).getBytes(),
                options.get(SINK_ROLLING_POLICY_ROLLOVER_INTERVAL).toMillis(),
                options.get(SINK_ROLLING_POLICY_INACTIVITY_INTERVAL).toMillis());
    return new PartsSink(
        folder,
        !folder.equals(files.path()),
        table,
        writers,
        rolling,
        options.get(SINK_ROLLING_POLICY_CHECK_INTERVAL).toMillis());
  }

  private CsvWriters writers(boolean oneFile) {
    List<String> names = table.type().getFieldNames();
    int[] fields =
        IntStream.range(0, names.size())
            .filter(i -> !table.partitionKeys().contains(names.get(i)))
            .toArray();
    if (fields.length == 0) {
      throw new ValidationException(
          "A table needs a column that is not in PARTITIONED BY, for its files to hold.");
    }
    Compression byName = Compression.ofFile(files.path().getName());
    Compression compression = options.getOptional(CsvOptions.COMPRESSION).orElse(byName);
    if (oneFile && compression != byName) {
      throw new ValidationException(
          "With '%s' = '%s', the name of the file must end in %s%s."
              .formatted(
                  CsvOptions.COMPRESSION.key(), compression, EXTENSION, compression.extension()));
    }
    int most = table.partitionKeys().isEmpty() ? CsvWriters.BUFFER_BYTES : PARTITION_BUFFER_BYTES;
    long buffer = options.get(SINK_ROLLING_POLICY_FILE_SIZE).getBytes() / BUFFERS_PER_PART;
    return new CsvWriters(
        table.type(), fields, table.format(), compression, (int) Math.min(most, buffer));
  }
}
