package io.sluice.cli;

import io.sluice.script.SqlScript;
import io.sluice.script.SqlScript.Statement;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = "Opens Flink's SQL client on your topics and files, or runs SQL and exits.")
final class SqlCommand implements Callable<Integer> {
  @Mixin private CatalogFlags flags = new CatalogFlags();
  @ArgGroup private @Nullable Source source;

  @Override
  public Integer call() throws Exception {
    Map<String, Map<String, String>> catalogs = flags.catalogs();
    List<Statement> script = source == null ? null : source.statements();
    try (Workspace workspace = new Workspace()) {
      SqlSession session =
          SqlSession.open(workspace, flags.settings(), catalogs, System.err::println);
      if (script == null) {
        Shell.open(session);
      } else {
        ScriptRunner.run(script, session, ScriptRunner.standardOutput());
      }
    }
    return ExitCode.OK;
  }

  static final class Source {
    @Option(
        names = {"-e", "--execute"},
        paramLabel = "SQL",
        description = "Runs these statements.")
    private String text = "";

    @Option(
        names = {"-f", "--file"},
        paramLabel = "FILE",
        description = "Runs the statements of this file.")
    private @Nullable Path file;

    List<Statement> statements() {
      return file == null ? SqlScript.split(text) : SqlScript.read(file);
    }
  }
}
