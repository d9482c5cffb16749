package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Shows the start of a record in a message. */
@Internal
public final class RecordStart {
  private static final int MAX_BYTES = 256;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private RecordStart() {}

  /** On one line, and with no character that a terminal would obey. */
  public static String of(byte[] record) {
    String text = Target.shorten(new String(record, 0, Math.min(record.length, MAX_BYTES), UTF_8));
    return CONTROL
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\x%02x".formatted((int) found.group().charAt(0))));
  }
}
