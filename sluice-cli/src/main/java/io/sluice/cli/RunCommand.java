package io.sluice.cli;

import io.sluice.query.command.QueryCommand;
import picocli.CommandLine.Command;

/** {@code sluice run}: the command of the jar for {@code flink run}, in this process. */
@Command(name = "run")
final class RunCommand extends QueryCommand {
  @Override
  public Integer call() throws Exception {
    // The process ends before Flink has got round to deleting its temporary files.
    try (Workspace workspace = new Workspace()) {
      return run(workspace.flinkSettings());
    }
  }
}
