package io.sluice.cli;

import io.sluice.script.SqlScript.Statement;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Runs statements in order, prints their results, and stops at the first error. */
final class ScriptRunner {
  private ScriptRunner() {}

  /** Unlike System.out, this notices when its reader has gone, as with {@code | head}. */
  static PrintWriter standardOutput() {
    return new PrintWriter(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
  }

  static void run(List<Statement> script, SqlSession session, PrintWriter out) {
    for (Statement statement : script) {
      if (statement.text().matches("(?i)QUIT|EXIT")) {
        break;
      }
      try (Result result = session.execute(statement.inPlace())) {
        TablePrinter.print(result, out);
      } catch (RuntimeException e) {
        out.flush();
        throw script.size() == 1
            ? e
            : new IllegalStateException(
                "The statement at line " + statement.line() + " failed.", e);
      }
    }
    if (session.isInStatementSet()) {
      throw new IllegalStateException(
          "BEGIN STATEMENT SET has no END, so its INSERTs did not run.");
    }
  }
}
