package io.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.report.Conditions;
import io.sluice.benchmarks.report.Page;
import io.sluice.benchmarks.suite.Group;
import io.sluice.benchmarks.suite.Suite;
import io.sluice.benchmarks.suite.Workload;
import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command behind {@code bin/benchmark}. */
@Command(
    name = "benchmark",
    sortOptions = false,
    description = "Measures Sluice beside stock Flink. JAVA_OPTS adds options for the JVM.")
public final class Benchmarks implements Callable<Integer> {
  private final List<Group> groups;
  private final Supplier<LocalKafka> broker;
  private final Path page;

  @Parameters(
      paramLabel = "NAME",
      description = "Groups or workloads. By default all but partitions, huge, codecs and topics.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--scale", paramLabel = "F", description = "Multiplies every size (default: 1).")
  private double scale = 1;

  @Option(names = "--seed", paramLabel = "N", description = "Chooses the data (default: 1).")
  private long seed = 1;

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each side (default: 3).")
  private int runs = 3;

  @Option(names = "--sluice-only", description = "Runs only Sluice's side, as for a profile.")
  private boolean sluiceOnly;

  @Option(
      names = "--update-docs",
      description = "Puts the results in docs/performance.md and its chart.")
  private boolean updateDocs;

  @Option(names = "--list", description = "Lists the groups and workloads.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Spec
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  private CommandSpec command;

  Benchmarks(List<Group> groups, Supplier<LocalKafka> broker, Path page) {
    this.groups = groups;
    this.broker = broker;
    this.page = page;
  }

  public static void main(String[] args) {
    Supplier<LocalKafka> broker =
        LocalKafka.builder()
                .jvmOptions("-Xms1g", "-Xmx1g", "-XX:+UseG1GC")
                .setting("log.segment.delete.delay.ms", "1000")
            ::start;
    System.exit(
        new CommandLine(
                new Benchmarks(Suite.groups(), broker, Lab.root().resolve("docs/performance.md")))
            .execute(args));
  }

  @Override
  public Integer call() throws IOException {
    PrintWriter out = command.commandLine().getOut();
    if (list) {
      for (Group group : groups) {
        out.println(group.name());
        group.workloads().forEach(each -> out.printf("  %-18s %s%n", each.name(), each.title()));
      }
      return 0;
    }
    validate();
    Lab.Settings settings = new Lab.Settings(scale, seed, runs, sluiceOnly);
    out.println(Conditions.describe(settings));
    boolean allRan = true;
    try (Lab lab = new Lab(settings, broker)) {
      // Ctrl-C must not leave gigabytes of input behind.
      Thread cleaner = new Thread(lab.store()::close);
      Runtime.getRuntime().addShutdownHook(cleaner);
      for (Group group : groups) {
        allRan &= run(group, lab, out);
      }
      Runtime.getRuntime().removeShutdownHook(cleaner);
    }
    return allRan ? 0 : 1;
  }

  private void validate() {
    List<String> unknown = new ArrayList<>(names);
    for (Group group : groups) {
      unknown.removeIf(group.name()::equals);
      group.workloads().forEach(each -> unknown.removeIf(each.name()::equals));
    }
    require(unknown.isEmpty(), "There is no group or workload " + unknown + ". See --list.");
    require(scale > 0 && runs > 0, "--scale and --runs must be above zero.");
    require(
        !(updateDocs && sluiceOnly), "--update-docs needs both sides: leave out --sluice-only.");
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), message);
    }
  }

  private boolean run(Group group, Lab lab, PrintWriter out) throws IOException {
    boolean whole = names.isEmpty() ? group.byDefault() : names.contains(group.name());
    List<Workload> chosen =
        group.workloads().stream().filter(each -> whole || names.contains(each.name())).toList();
    if (chosen.isEmpty()) {
      return true;
    }
    long start = System.nanoTime();
    boolean allRan = true;
    out.println();
    print(out, group.name(), group.columns());
    for (Workload workload : chosen) {
      List<String> cells;
      try {
        cells = workload.measurement().run(lab);
      } catch (Exception | LinkageError e) {
        allRan = false;
        e.printStackTrace(command.commandLine().getErr());
        command.commandLine().getErr().flush();
        cells = new ArrayList<>(Collections.nCopies(group.columns().size(), "-"));
        cells.set(0, "FAILED: " + Lab.reason(e));
      }
      lab.cancelJobs();
      print(out, workload.name(), cells);
      if (updateDocs) {
        new Page(page, groups).update(group, workload, cells, Conditions.describe(lab.settings()));
      }
    }
    out.println("(" + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s)");
    return allRan;
  }

  private static void print(PrintWriter out, String name, List<String> cells) {
    out.println(
        "%-18s".formatted(name) + cells.stream().map("  %13s"::formatted).collect(joining()));
  }
}
