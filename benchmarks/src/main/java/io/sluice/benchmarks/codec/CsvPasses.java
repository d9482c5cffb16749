package io.sluice.benchmarks.codec;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.job.Side;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.CsvFiles;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.scan.ScanSpec;
import io.sluice.csv.scan.SequentialScan;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.Utils;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.formats.csv.CsvFileFormatFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.logical.RowType;

/** CSV, read from a file in the page cache and written to nowhere. */
final class CsvPasses {
  private CsvPasses() {}

  static Codecs.Pass read(Side side, List<byte[]> lines, int[][] columns, Path file)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (byte[] line : lines) {
        out.write(line);
      }
    }
    Configuration options = Configuration.fromMap(Map.of("path", file.toString()));
    if (side == Side.STOCK) {
      BulkFormat<RowData, FileSourceSplit> format =
          new CsvFileFormatFactory.CsvBulkDecodingFormat(options)
              .createRuntimeDecoder(
                  ScanRuntimeProviderContext.INSTANCE, Shape.MIXED.dataType(), columns);
      long size = Files.size(file);
      FileSourceSplit split =
          new FileSourceSplit(
              "all", new org.apache.flink.core.fs.Path(file.toUri()), 0, size, 0, size);
      return results -> Utils.forEachRemaining(format.createReader(options, split), results);
    }
    RowType type = Shape.MIXED.type();
    ScanSpec spec = ScanSpec.of(TableSpec.of(type, List.of(), options, ZoneOffset.UTC), options);
    SequentialScan scan = new SequentialScan(spec, ScanPlan.of(type).project(columns));
    return results -> {
      scan.open(new GenericInputSplit(0, 1));
      while (!scan.reachedEnd()) {
        results.accept(requireNonNull(scan.nextRecord(null)));
      }
      scan.close();
    };
  }

  static Codecs.Pass write(Side side, List<RowData> rows) {
    BulkWriter.Factory<RowData> writers =
        side == Side.STOCK
            ? new CsvFileFormatFactory()
                .createEncodingFormat(null, new Configuration())
                .createRuntimeEncoder(null, Shape.MIXED.dataType())
            : CsvFiles.writerFactory(Shape.MIXED.type(), Map.of(), ZoneOffset.UTC);
    return results -> {
      BulkWriter<RowData> writer = writers.create(new Nowhere(results));
      for (RowData row : rows) {
        writer.addElement(row);
      }
      writer.finish();
    };
  }

  private static final class Nowhere extends FSDataOutputStream {
    private final Consumer<Object> results;
    private long position;

    Nowhere(Consumer<Object> results) {
      this.results = results;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      results.accept(bytes);
      position += length;
    }

    @Override
    public void write(int value) {
      position++;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void flush() {}

    @Override
    public void sync() {}

    @Override
    public void close() {}
  }
}
