package io.sluice.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.sluice.core.filter.Column;
import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.scan.ScanSpec;
import io.sluice.csv.scan.SequentialScan;
import io.sluice.testing.RandomData;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** A declared table that is read and written without a Flink job. */
public final class Csv {
  private final Path folder;
  private final RowType type;
  private final Map<String, String> options = new HashMap<>();
  private ScanPlan plan;
  private ZoneId zone = ZoneOffset.UTC;

  public Csv(Path folder, String columns, String... options) {
    this(folder, RandomData.columns(columns), options);
  }

  /** With options as key, value, key, value. */
  public Csv(Path folder, RowType type, String... options) {
    this.folder = folder;
    this.type = type;
    plan = ScanPlan.of(type);
    for (int i = 0; i < options.length; i += 2) {
      this.options.put(options[i], options[i + 1]);
    }
  }

  public Csv only(int... columns) {
    plan =
        plan.project(
            Arrays.stream(columns).mapToObj(column -> new int[] {column}).toArray(int[][]::new));
    return this;
  }

  public Csv withLines() {
    plan = plan.including(new Column.Metadata("line"), new BigIntType());
    return this;
  }

  public Csv in(String zoneId) {
    zone = ZoneId.of(zoneId);
    return this;
  }

  /** The rows of a file with this text, each such as {@code 1|pen|null}. */
  public List<String> read(String text) {
    return read(text.getBytes(UTF_8));
  }

  public List<String> read(byte[] content) {
    return readPath(save(content));
  }

  public List<String> readPath(Path path) {
    return values(path).stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> show(row.get(i), plan.producedType().getTypeAt(i)))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  public String error(String text) {
    return error(text.getBytes(UTF_8));
  }

  public String error(byte[] content) {
    return assertThrows(BadRecordException.class, () -> read(content)).getMessage();
  }

  /** The rows as {@link RandomData#plain} gives them. */
  public List<List<?>> values(Path path) {
    SequentialScan scan = new SequentialScan(spec(path), plan);
    List<List<?>> rows = new ArrayList<>();
    try (Closeable closing = scan::close) {
      scan.open(new GenericInputSplit(0, 1));
      while (!scan.reachedEnd()) {
        RowData row = ((BinaryRowData) scan.nextRecord(null)).copy();
        rows.add((List<?>) RandomData.plain(row, plan.producedType()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  public ScanSpec spec(Path path) {
    Configuration config = Configuration.fromMap(options).set(CsvOptions.PATH, path.toString());
    return ScanSpec.of(TableSpec.of(type, List.of(), config, zone), config);
  }

  public Path write(List<? extends RowData> rows) throws IOException {
    Path file = folder.resolve("written.csv");
    try (FSDataOutputStream out = new LocalDataOutputStream(file.toFile())) {
      BulkWriter<RowData> writer = CsvFiles.writerFactory(type, options, zone).create(out);
      for (RowData row : rows) {
        writer.addElement(row);
      }
      writer.flush();
      writer.finish();
    }
    return file;
  }

  /** Reads text, and returns the rows as the sink writes them with other options. */
  public String rewrite(String text, String... sinkOptions) throws IOException {
    SequentialScan scan = new SequentialScan(spec(save(text.getBytes(UTF_8))), plan);
    List<RowData> rows = new ArrayList<>();
    try (Closeable closing = scan::close) {
      scan.open(new GenericInputSplit(0, 1));
      while (!scan.reachedEnd()) {
        rows.add(((BinaryRowData) scan.nextRecord(null)).copy());
      }
    }
    return Files.readString(new Csv(folder, type, sinkOptions).write(rows));
  }

  public Path save(byte[] content) {
    return save(folder.resolve("input.csv"), content);
  }

  public static java.nio.file.Path save(Path file, String text) {
    return save(file, text.getBytes(UTF_8));
  }

  /** Saves a file, compressed as its name says. */
  public static java.nio.file.Path save(Path file, byte[] content) {
    try {
      Files.createDirectories(file.getParent());
      try (OutputStream out =
          Compression.ofFile(file.toString()).compress(Files.newOutputStream(file))) {
        out.write(content);
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String show(Object value, LogicalType type) {
    if (value instanceof Integer number && type.is(LogicalTypeRoot.DATE)) {
      return LocalDate.ofEpochDay(number).toString();
    } else if (value instanceof Integer number && type.is(LogicalTypeFamily.TIME)) {
      return LocalTime.ofNanoOfDay(number * 1_000_000L).toString();
    }
    return String.valueOf(value);
  }
}
