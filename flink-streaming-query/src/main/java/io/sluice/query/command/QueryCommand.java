package io.sluice.query.command;

import io.sluice.query.OutputMode;
import io.sluice.query.Progress;
import io.sluice.query.RunningQuery;
import io.sluice.query.Trigger;
import io.sluice.query.dropped.Dropped;
import io.sluice.query.dropped.DroppedNotices;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** Runs a streaming query from flags and a configuration file. */
@Internal
@Command(
    name = "run",
    sortOptions = false,
    description = "Runs a query continuously, and resumes it where it stopped.")
public class QueryCommand implements Callable<Integer> {
  private static final Duration REFRESH = Duration.ofMillis(500);

  @Spec @Nullable CommandSpec spec;

  @CommandLine.Mixin QueryFlags flags = new QueryFlags();

  /** The main class of the jar for {@code flink run}, which reports whatever this throws. */
  public static void main(String[] args) throws Exception {
    CommandLine line = new CommandLine(new QueryCommand()).setExpandAtFiles(false);
    line.getCommandSpec()
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Shows this help.")
                .build());
    if (!CommandLine.printHelpIfRequested(line.parseArgs(args))) {
      line.<QueryCommand>getCommand().call();
    }
  }

  @Override
  public Integer call() throws Exception {
    return run(Map.of());
  }

  /** Runs the query to its end, with Flink settings that the user's own override. */
  protected final int run(Map<String, String> flinkDefaults) throws Exception {
    CommandLine line = Objects.requireNonNull(spec).commandLine();
    QuerySettings settings = flags.settings();
    Terminal terminal =
        new Terminal(
            line.getOut(),
            line.getErr(),
            Terminal.isAttached(),
            settings.outputMode() == OutputMode.COMPLETE && settings.trigger() != Trigger.ONCE);
    CompletableFuture<RunningQuery> started = new CompletableFuture<>();
    Runnable stop =
        () -> {
          started.thenAccept(RunningQuery::stop);
          terminal.message(
              "Stopping. A second Ctrl-C ends the run at once, and loses nothing either.");
        };
    RunningQuery query;
    try (StopSignals unused = new StopSignals(stop)) {
      query = settings.toQuery(flinkDefaults).console(terminal::table).start();
      started.complete(query);
      follow(query, terminal);
    } finally {
      terminal.status("");
    }
    terminal.message(
        String.format(Locale.ROOT, "Read %,d records.", query.progress().recordsRead()));
    return 0;
  }

  private static void follow(RunningQuery query, Terminal terminal)
      throws ExecutionException, InterruptedException {
    DroppedNotices notices = new DroppedNotices(terminal::message, Instant.now());
    try {
      while (!query.awaitTermination(REFRESH)) {
        notices.soFar(dropped(query.progress()), Instant.now());
        terminal.status(query.progress().describe(Instant.now()));
        if (terminal.isClosed()) {
          query.stop();
        }
      }
    } finally {
      notices.atEnd(dropped(query.progress()));
    }
  }

  private static Dropped dropped(Progress progress) {
    return new Dropped(progress.lateRows(), progress.skippedRecords());
  }
}
