package io.sluice.cli;

import io.sluice.script.ErrorText;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command's entry point. It exits with 1 after an error, and with 2 after wrong usage. */
@Command(
    name = "sluice",
    description = "Kafka topics and CSV files as tables in Flink SQL.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Sluice.Version.class,
    sortOptions = false,
    subcommands = {DemoCommand.class, SqlCommand.class, GatewayCommand.class, RunCommand.class})
public final class Sluice {
  private Sluice() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Sluice())
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (error, command, arguments) -> {
              LoggerFactory.getLogger(Sluice.class).debug("The command failed", error);
              command.getErr().println("Error: " + Terminals.harmless(ErrorText.of(error)));
              return CommandLine.ExitCode.SOFTWARE;
            });
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sluice " + Sluice.class.getPackage().getImplementationVersion()};
    }
  }
}
