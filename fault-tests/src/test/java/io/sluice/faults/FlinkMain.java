package io.sluice.faults;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.Arrays;
import java.util.List;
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

  /**
   * Java 17 keeps the record class whose {@code equals}, {@code hashCode} or {@code toString} it
   * linked last, and so that class's loader: each of the static method handles in {@link
   * ObjectMethods} caches its last {@code asType}. The next record takes its place, so this never
   * grows. A byte on standard input makes a record of this class's loader the last.
   */
  private static void displaceLastRecordClass() throws Throwable {
    record Last(String text) {}
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle getter =
        lookup.findVirtual(Last.class, "text", MethodType.methodType(String.class));
    for (String method : List.of("equals", "hashCode", "toString")) {
      ObjectMethods.bootstrap(lookup, method, MethodHandle.class, Last.class, "text", getter);
    }
  }

  private static void dieWithParent() {
    try {
      while (System.in.read() >= 0) {
        displaceLastRecordClass();
      }
    } catch (Throwable e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }
}
