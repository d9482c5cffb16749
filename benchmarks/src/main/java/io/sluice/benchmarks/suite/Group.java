package io.sluice.benchmarks.suite;

import java.util.List;

/**
 * One table.
 *
 * @param columns the headings of the cells that its workloads give
 * @param byDefault whether it runs when nothing is named
 */
public record Group(
    String name, List<String> columns, boolean byDefault, List<Workload> workloads) {
  static Group of(String name, List<String> columns, Workload... workloads) {
    return new Group(name, columns, true, List.of(workloads));
  }

  Group onlyByName() {
    return new Group(name, columns, false, workloads);
  }
}
