package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.job.Lab;
import java.util.List;

/** One line of a table. */
public record Workload(String name, String title, Measurement measurement) {
  /** How the line's figures are found. */
  public interface Measurement {
    /** The cells after the name and the title. It throws if the rows are not the right ones. */
    List<String> run(Lab lab) throws Exception;
  }
}
