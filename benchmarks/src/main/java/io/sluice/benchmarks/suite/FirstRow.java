package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Rows;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.SmallJvm;
import io.sluice.benchmarks.job.StockMain;
import io.sluice.benchmarks.job.Trial;
import java.io.BufferedReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The time from the start of a process to the first row that it prints. */
final class FirstRow {
  private static final String QUERY = "SELECT id, name FROM part0 WHERE id = 7";

  private FirstRow() {}

  static Comparison of(Data data) {
    Trial stock =
        (lab, look) -> {
          List<String> command = SmallJvm.command(StockMain.class);
          Collections.addAll(
              command,
              Side.STOCK.table(lab.store(), data, lab.store().input(data)).create("part0"),
              QUERY);
          return time(command, lab, data);
        };
    Trial sluice =
        (lab, look) -> {
          String folder = lab.store().input(data.with(Data.Trait.HEADER));
          String query = QUERY.replace("part0", "files.csv.part0");
          return time(
              List.of(
                  Lab.root().resolve("bin/sluice").toString(), "sql", "--csv", folder, "-e", query),
              lab,
              data);
        };
    return new Comparison(data.rows(), stock, sluice, 1, Comparison.Kind.COLD);
  }

  private static Outcome time(List<String> command, Lab lab, Data data) throws Exception {
    String name =
        data.shape()
            .sample(lab.store().seed(), 8)
            .get(7)
            .getFieldAs(data.shape().type().getFieldIndex("name"));
    long start = System.nanoTime();
    long nanos = 0;
    List<String> lines = new ArrayList<>();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    process
        .onExit()
        .orTimeout(5, TimeUnit.MINUTES)
        .exceptionally(late -> process.destroyForcibly());
    try (BufferedReader output = process.inputReader()) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        lines.add(line);
        if (nanos == 0 && line.contains(name)) {
          nanos = System.nanoTime() - start;
        }
      }
    }
    if (process.waitFor() != 0 || nanos == 0) {
      throw new IllegalStateException("The process did not print the row, but " + lines);
    }
    return new Outcome(nanos, new Rows(1, 0), 0);
  }
}
