package io.sluice.benchmarks.suite;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Rows;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Tally;
import io.sluice.benchmarks.job.Task;
import io.sluice.benchmarks.job.Trial;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sluice beside another way to the same rows.
 *
 * @param rows the size of the input, before scaling
 * @param target the least ratio that is aimed at, or 0
 */
record Comparison(long rows, Trial other, Trial sluice, double target, Kind kind)
    implements Workload.Measurement {
  private static final Duration WARM_UP = Duration.ofSeconds(1);

  /** The first jobs of a JVM share the cores with the compiling of Flink itself. */
  private static final Duration FIRST_WARM_UP = Duration.ofSeconds(15);

  private static final int SHORT_RUNS = 10;

  enum Kind {
    /** Both sides must give the same values. */
    SAME_VALUES,
    /** The other side does not give values: the counts must agree. */
    SAME_COUNT,
    /** The jobs are so short that they run more often. */
    SHORT,
    /** Each run is a new process, so nothing is warmed up. */
    COLD
  }

  static List<String> columns(String other) {
    return List.of("Rows", other, "Sluice", "Ratio", "Target");
  }

  static Comparison of(Task task, double target) {
    return new Comparison(
        task.data().rows(), task.on(Side.STOCK), task.on(Side.SLUICE), target, Kind.SAME_VALUES);
  }

  /** With no target. */
  static Comparison of(Trial other, Task task) {
    return new Comparison(task.data().rows(), other, task.on(Side.SLUICE), 0, Kind.SAME_VALUES);
  }

  Comparison as(Kind another) {
    return new Comparison(rows, other, sluice, target, another);
  }

  Comparison aimingAt(double ratio) {
    return new Comparison(rows, other, sluice, ratio, kind);
  }

  @Override
  public List<String> run(Lab lab) throws Exception {
    Runs ours = new Runs(sluice);
    Runs theirs = new Runs(other);
    Duration warmUp = lab.hasCluster() ? WARM_UP : FIRST_WARM_UP;
    ours.warmUp(lab, warmUp);
    String remark = lab.settings().sluiceOnly() ? Figures.NONE : null;
    if (remark == null) {
      try {
        theirs.warmUp(lab, warmUp);
      } catch (Exception e) {
        lab.cancelJobs();
        remark = "cannot run it: " + Lab.reason(e);
      }
    }
    List<Runs> order = new ArrayList<>(remark == null ? List.of(theirs, ours) : List.of(ours));
    for (int run = lab.settings().runs() * (kind == Kind.SHORT ? SHORT_RUNS : 1); run > 0; run--) {
      for (Runs side : order) {
        side.time(lab);
      }
      Collections.reverse(order);
    }
    String size = Figures.count(lab.store().scaled(rows));
    if (remark != null) {
      return List.of(size, remark, Figures.millis(ours.median()), Figures.NONE, Figures.NONE);
    }
    requireAgreement(requireNonNull(theirs.found), requireNonNull(ours.found));
    double ratio = (double) theirs.median() / ours.median();
    return List.of(
        size,
        Figures.millis(theirs.median()),
        Figures.millis(ours.median()),
        Figures.ratio(ratio),
        target == 0
            ? Figures.NONE
            : Figures.target(
                BigDecimal.valueOf(target).stripTrailingZeros().toPlainString() + "x",
                ratio >= target));
  }

  private void requireAgreement(Rows theirs, Rows ours) {
    if (ours.count() == 0 || ours.count() != theirs.count()) {
      throw new IllegalStateException(
          "Sluice gave " + ours.count() + " rows, and the other side " + theirs.count());
    } else if (kind != Kind.SAME_COUNT && !ours.equals(theirs)) {
      throw new IllegalStateException("The two sides gave different values");
    }
  }

  private final class Runs {
    private final Trial trial;
    private final List<Long> nanos = new ArrayList<>();
    private @Nullable Rows found;

    Runs(Trial trial) {
      this.trial = trial;
    }

    /** The first run takes the checksum, which would slow a timed one. */
    void warmUp(Lab lab, Duration least) throws Exception {
      if (kind != Kind.COLD) {
        Outcome checked = trial.run(lab, Tally.Look.CHECKSUM);
        found = checked.rows();
        double enough = least.toNanos() * Math.min(1, lab.settings().scale());
        for (long spent = checked.nanos(); spent < enough; ) {
          spent += trial.run(lab, Tally.Look.COUNT).nanos();
        }
      }
    }

    void time(Lab lab) throws Exception {
      Outcome outcome = trial.run(lab, Tally.Look.COUNT);
      if (found == null) {
        found = outcome.rows();
      } else if (outcome.rows() != null) {
        outcome.expect(found.count());
      }
      nanos.add(outcome.nanos());
    }

    long median() {
      return Figures.median(nanos);
    }
  }
}
