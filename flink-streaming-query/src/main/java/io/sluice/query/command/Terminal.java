package io.sluice.query.command;

import java.io.PrintWriter;

/** Shares the screen between the console's tables and a line of progress. */
final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";
  private static final String ERASE_SCREEN = "\033[H\033[2J";

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean interactive;
  private final boolean redraws;

  Terminal(PrintWriter out, PrintWriter err, boolean interactive, boolean redraws) {
    this.out = out;
    this.err = err;
    this.interactive = interactive;
    this.redraws = redraws;
  }

  /** From Java 22 to 24 there is a console even when the output is redirected. */
  static boolean isAttached() throws ReflectiveOperationException {
    java.io.Console console = System.console();
    return console != null
        && (Runtime.version().feature() < 22
            || (boolean) java.io.Console.class.getMethod("isTerminal").invoke(console));
  }

  synchronized void table(String text) {
    status("");
    out.print(interactive && redraws ? ERASE_SCREEN + text : text);
    out.flush();
  }

  /** Whether the reader of a pipe, such as {@code head}, has gone. */
  boolean isClosed() {
    // A writer around System.out never hears of its errors.
    return out.checkError() || System.out.checkError();
  }

  /** Replaces the line of progress. */
  synchronized void status(String text) {
    if (interactive) {
      err.print(ERASE_LINE + text);
      err.flush();
    }
  }

  synchronized void message(String text) {
    status("");
    err.println(text);
    err.flush();
  }
}
