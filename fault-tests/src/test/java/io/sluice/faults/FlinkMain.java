package io.sluice.faults;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.entrypoint.ClusterEntrypoint;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;
import org.apache.flink.runtime.taskexecutor.TaskExecutorResourceUtils;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;

/**
 * A JobManager or TaskManager process. Its arguments are its role, and its settings as key=value.
 */
final class FlinkMain {
  static final String JOB_MANAGER = "jobmanager";

  private FlinkMain() {}

  public static void main(String[] args) {
    new Thread(FlinkMain::dieWithParent, "parent-watch").start();
    Configuration config = new Configuration();
    Arrays.stream(args, 1, args.length)
        .map(setting -> setting.split("=", 2))
        .forEach(setting -> config.setString(setting[0], setting[1]));
    if (args[0].equals(JOB_MANAGER)) {
      ClusterEntrypoint.runClusterEntrypoint(new StandaloneSessionClusterEntrypoint(config));
    } else {
      TaskManagerRunner.runTaskManagerProcessSecurely(
          TaskExecutorResourceUtils.adjustForLocalExecution(config));
    }
  }

  private static void dieWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }
}
