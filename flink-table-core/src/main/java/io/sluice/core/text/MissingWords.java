package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/** What R, spreadsheets and databases write for a missing value. Among words, they are words. */
@Internal
public final class MissingWords {
  private static final Set<String> WORDS = Set.of("NA", "N/A", "#N/A", "NULL", "\\N");
  private static final int MAX_LENGTH = 4;

  private MissingWords() {}

  /** Whether the text is one of the words, in any letter case, perhaps with spaces around it. */
  public static boolean matches(byte[] text, int start, int end) {
    int from = start;
    int to = end;
    while (from < to && TextParser.isSpace(text[from])) {
      from++;
    }
    while (from < to && TextParser.isSpace(text[to - 1])) {
      to--;
    }
    return to - from <= MAX_LENGTH
        && WORDS.contains(new String(text, from, to - from, ISO_8859_1).toUpperCase(Locale.ROOT));
  }
}
