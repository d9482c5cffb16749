package io.sluice.script;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Boils one of Flink's long chains of exceptions down to what the user needs to read. */
@Internal
public final class ErrorText {
  /** Everything above this only says that the job failed. */
  private static final Pattern JOB_FAILURE =
      Pattern.compile(
          "Recovery is suppressed by|The failure is not recoverable|Global failure triggered by");

  private static final Pattern CLASS_NAMES =
      Pattern.compile("^(?:(?:[\\w$]+\\.)+[\\w$]*(?:Exception|Error|Throwable): )+");

  /** A table's or catalog's options can hold secrets; the rest is bulk. */
  private static final Pattern TAIL =
      Pattern.compile(
          "(?s)\\s*(?:(?:Table|Catalog) options are:|Was expecting one of:|Supported options:"
              + "|\\n\\tat ).*");

  private static final Pattern SAYS_NOTHING =
      Pattern.compile(
          "(?s)Failed to (?:fetch next result|fetch job execution result|execute sql|wait job finish"
              + "|deserialize consumer record).*|Error while (?:retrieving result|applying rule).*"
              + "|One or more fetchers have encountered exception|SplitFetcher thread .*"
              + "|Job (?:execution )?failed.*|Could not forward element to next operator"
              + "|Cannot discover a connector using option.*|SQL validation failed\\. null");

  private ErrorText() {}

  /** The causes that say something, a line each, from the outermost in. */
  public static String of(Throwable error) {
    List<String> lines = new ArrayList<>();
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      String line = describe(cause);
      if (JOB_FAILURE.matcher(line).lookingAt()) {
        lines.clear();
      } else if (!SAYS_NOTHING.matcher(line).matches()
          && lines.stream().noneMatch(earlier -> earlier.contains(line))) {
        lines.add(line);
      }
    }
    return lines.isEmpty() ? error.toString() : String.join("\n", lines);
  }

  private static String describe(Throwable error) {
    String message = error.getMessage();
    if (message == null) {
      return error.getClass().getSimpleName();
    }
    return TAIL.matcher(CLASS_NAMES.matcher(message).replaceFirst("")).replaceFirst("").strip();
  }
}
