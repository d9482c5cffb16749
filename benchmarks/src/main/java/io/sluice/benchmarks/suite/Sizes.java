package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Read;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Tally;
import io.sluice.benchmarks.job.Task;
import io.sluice.benchmarks.job.Write;
import java.util.List;

/** Sluice alone, on large inputs. */
final class Sizes {
  static final int LARGE = 10;
  static final List<String> GROWTH_COLUMNS =
      List.of("Rows", "Time a row", "At a tenth", "Heap after GC", "At a tenth");
  static final List<String> HEAP_COLUMNS = List.of("Rows", "Time", "Result");

  private Sizes() {}

  static Data large(Data usual) {
    return usual.withRows(usual.rows() * LARGE);
  }

  /** A read of ten times this data, beside a read of this data. */
  static Workload.Measurement growth(Data usual) {
    return lab -> {
      long few = lab.store().scaled(usual.rows());
      long many = lab.store().scaled(large(usual).rows());
      // The first run warms up.
      readNotingHeap(lab, usual);
      Outcome large = readNotingHeap(lab, large(usual));
      Outcome small = readNotingHeap(lab, usual);
      return List.of(
          Figures.count(many),
          Figures.nanos((double) large.nanos() / many),
          Figures.nanos((double) small.nanos() / few),
          Figures.megabytes(large.heapBytes()),
          Figures.megabytes(small.heapBytes()));
    };
  }

  static Workload.Measurement inSmallHeap(Task task) {
    return lab -> {
      long rows = lab.store().scaled(task.data().rows());
      Tally.Look look = task instanceof Write ? Tally.Look.CHECKSUM : Tally.Look.COUNT;
      Outcome outcome = task.run(Side.SLUICE, lab.store(), lab.smallJvm(), look).expect(rows);
      return List.of(Figures.count(rows), Figures.millis(outcome.nanos()), "all rows");
    };
  }

  /** A read of a file with this many bytes, before scaling. */
  static Workload.Measurement fileInSmallHeap(Data data, long bytes) {
    return lab -> {
      List<byte[]> lines = data.encoding().encode(data.shape(), lab.store().seed(), data.rows());
      double lineBytes = lines.stream().mapToInt(line -> line.length).average().orElseThrow();
      return inSmallHeap(Read.of(data.withRows((long) Math.ceil(bytes / lineBytes)))).run(lab);
    };
  }

  private static Outcome readNotingHeap(Lab lab, Data data) throws Exception {
    long rows = lab.store().scaled(data.rows());
    return Read.of(data).on(Side.SLUICE).run(lab, new Tally.Look(false, rows * 3 / 4)).expect(rows);
  }
}
