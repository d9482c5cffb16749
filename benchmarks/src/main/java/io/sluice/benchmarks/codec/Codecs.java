package io.sluice.benchmarks.codec;

import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.job.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.FileUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The time per row of each reader and writer, with no job around it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and calls setUp.
public class Codecs {
  static final int ROWS = 20_000;

  /** What is measured. */
  public enum Operation {
    READ_ALL,
    READ_TWO,
    WRITE
  }

  /** Reads or writes all the rows once, and hands over each result. */
  interface Pass {
    void run(Consumer<Object> results) throws Exception;
  }

  @Param({"JSON", "AVRO", "CSV"})
  public Encoding format;

  @Param public Operation operation;
  @Param public Side side;

  @Param("1")
  public long seed;

  private Path folder;
  private Pass pass;

  @Setup
  public void setUp() throws Exception {
    folder = Files.createTempDirectory("sluice-codecs-");
    RowType type = Shape.MIXED.type();
    if (operation == Operation.WRITE) {
      List<RowData> rows = Shape.MIXED.binarySample(seed, ROWS);
      pass =
          format.inFiles() ? CsvPasses.write(side, rows) : RecordPasses.write(side, format, rows);
      return;
    }
    List<String> names =
        operation == Operation.READ_ALL
            ? type.getFieldNames()
            : List.of(Shape.TWO_COLUMNS.split(", "));
    int[][] columns =
        names.stream().map(name -> new int[] {type.getFieldIndex(name)}).toArray(int[][]::new);
    List<byte[]> records = format.encode(Shape.MIXED, seed, ROWS);
    pass =
        format.inFiles()
            ? CsvPasses.read(side, records, columns, folder.resolve("rows.csv"))
            : RecordPasses.read(side, format, records, columns);
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public void rows(Blackhole hole) throws Exception {
    pass.run(hole::consume);
  }

  @TearDown
  public void tearDown() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }
}
