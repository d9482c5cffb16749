package io.sluice.benchmarks.job;

/** One side of a comparison. */
public interface Trial {
  /** Runs once. What it prepares before and checks afterwards is not in the outcome's time. */
  Outcome run(Lab lab, Tally.Look look) throws Exception;
}
