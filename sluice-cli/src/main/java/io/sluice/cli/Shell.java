package io.sluice.cli;

import io.sluice.script.ErrorText;
import io.sluice.script.SqlScript;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.SqlParserEOFException;
import org.apache.flink.table.client.cli.CliClient;
import org.apache.flink.table.client.gateway.Executor;
import org.apache.flink.table.client.gateway.SqlExecutionException;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Flink's own SQL client, straight on a session of ours, with no gateway in between. */
final class Shell implements Executor {
  private final SqlSession session;

  Shell(SqlSession session) {
    this.session = session;
  }

  /** Opens the client on a terminal, and otherwise runs standard input as a script. */
  static void open(SqlSession session) throws IOException {
    if (!Terminals.isInteractive()) {
      ScriptRunner.run(
          SqlScript.read(System.in, "Standard input"), session, ScriptRunner.standardOutput());
      return;
    }
    try (CliClient client =
        new CliClient(CliClient.DEFAULT_TERMINAL_FACTORY, new Shell(session), history())) {
      client.executeInInteractiveMode();
    }
  }

  /** In a folder that only its owner can open, since statements can hold passwords. */
  private static Path history() throws IOException {
    Path folder = Path.of(System.getProperty("log.file")).resolveSibling("history");
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return folder.resolve("sql");
  }

  @Override
  public StatementResult executeStatement(String statement) {
    Result result = withShortErrors(() -> session.execute(statement));
    // The client closes only a streaming query, and closing is what reports dropped rows.
    if (!result.isQuery()) {
      result.close();
    }
    return result.forClient(
        new CloseableIterator<>() {
          @Override
          public boolean hasNext() {
            boolean more = false;
            try {
              more = withShortErrors(result::hasNext);
              return more;
            } finally {
              if (!more) {
                result.close();
              }
            }
          }

          @Override
          public RowData next() {
            return result.next();
          }

          @Override
          public void close() {
            result.close();
          }
        });
  }

  @Override
  public void configureSession(String statement) {
    executeStatement(statement).close();
  }

  @Override
  public ReadableConfig getSessionConfig() {
    return session.settings();
  }

  @Override
  public Map<String, String> getSessionConfigMap() {
    return session.settings().toMap();
  }

  @Override
  public List<String> completeStatement(String statement, int position) {
    return withShortErrors(() -> session.complete(statement, position));
  }

  @Override
  public String deployScript(@Nullable String script, @Nullable URI uri) {
    throw new SqlExecutionException("This client runs its jobs itself, and deploys no script.");
  }

  @Override
  public void close() {}

  /** The client shows only the innermost cause, which often lacks the table and the record. */
  private static <T> T withShortErrors(Supplier<T> action) {
    try {
      return action.get();
    } catch (SqlParserEOFException e) {
      // This cause makes the client ask for another line.
      throw new SqlExecutionException("The statement is incomplete.", e);
    } catch (RuntimeException e) {
      boolean cancelled = ExceptionUtils.findThrowable(e, InterruptedException.class).isPresent();
      throw new SqlExecutionException(
          cancelled ? "The statement was cancelled." : Terminals.harmless(ErrorText.of(e)));
    }
  }
}
