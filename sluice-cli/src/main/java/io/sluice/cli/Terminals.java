package io.sluice.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the command knows about the user's terminal. */
final class Terminals {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  private Terminals() {}

  /** Whether standard input is a terminal, which bin/sluice finds out. */
  static boolean isInteractive() {
    return Boolean.getBoolean("sluice.terminal");
  }

  /** Spells out control characters but line feeds, so that data cannot steer the terminal. */
  static String harmless(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(spell(found.group().charAt(0))));
  }

  private static String spell(char control) {
    return switch (control) {
      case '\t' -> "\\t";
      case '\r' -> "\\r";
      default -> "\\u%04x".formatted((int) control);
    };
  }
}
