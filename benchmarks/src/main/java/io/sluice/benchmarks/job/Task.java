package io.sluice.benchmarks.job;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Store;

/** A job that either side can run. */
public interface Task {
  Data data();

  Outcome run(Side side, Store store, Job.Engine engine, Tally.Look look) throws Exception;

  default Trial on(Side side) {
    return (lab, look) -> run(side, lab.store(), lab.cluster(), look);
  }
}
