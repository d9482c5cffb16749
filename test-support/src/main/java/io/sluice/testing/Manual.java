package io.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The examples in the README and the docs, for tests to run. */
public final class Manual {
  public static final Path ROOT = Path.of(System.getProperty("sluice.root"));

  private Manual() {}

  /** The code blocks of a language, in a page such as {@code docs/csv.md}. */
  public static List<String> blocks(String page, String language) {
    try {
      return Pattern.compile("(?s)```" + language + "\n(.*?)```")
          .matcher(Files.readString(ROOT.resolve(page)))
          .results()
          .map(block -> block.group(1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first shell block of a page that has this text. */
  public static String shell(String page, String text) {
    return blocks(page, "sh").stream()
        .filter(block -> block.contains(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError(page + " has no example with " + text));
  }
}
