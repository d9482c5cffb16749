package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.codec.Codecs;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Side;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One operation of one format, on each side, in JVMs of their own. */
record Jmh(Encoding format, Codecs.Operation operation) implements Workload.Measurement {
  static final List<String> COLUMNS = List.of("Stock, a row", "Sluice, a row", "Ratio");

  @Override
  public List<String> run(Lab lab) throws Exception {
    double ours = nanosPerRow(lab, Side.SLUICE);
    if (lab.settings().sluiceOnly()) {
      return List.of(Figures.NONE, Figures.nanos(ours), Figures.NONE);
    }
    double stock = nanosPerRow(lab, Side.STOCK);
    return List.of(Figures.nanos(stock), Figures.nanos(ours), Figures.ratio(stock / ours));
  }

  private double nanosPerRow(Lab lab, Side side) throws Exception {
    TimeValue iteration = TimeValue.milliseconds((long) Math.ceil(1_000 * lab.settings().scale()));
    return new Runner(
            new OptionsBuilder()
                .include(Codecs.class.getName())
                .param("format", format.name())
                .param("operation", operation.name())
                .param("side", side.name())
                .param("seed", "" + lab.store().seed())
                .forks(1)
                .warmupIterations(3)
                .warmupTime(iteration)
                .measurementIterations(lab.settings().runs())
                .measurementTime(iteration)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle()
        .getPrimaryResult()
        .getStatistics()
        .getPercentile(50);
  }
}
