package io.sluice.csv.text;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.CsvOptions;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.MemorySize;

/** A fault past which a file cannot be read, whatever {@code scan.on-error} says. */
@Internal
public final class MalformedText extends IOException {
  private static final long serialVersionUID = 1L;

  private final String code;
  private final long linesBefore;

  private MalformedText(String code, long linesBefore, String reason) {
    super(reason);
    this.code = code;
    this.linesBefore = linesBefore;
  }

  public static MalformedText unclosedQuote(long linesBefore) {
    return new MalformedText(
        "UNCLOSED_QUOTE",
        linesBefore,
        ("a quote that opens in this record is never closed. Mend the file or, if its quotes are"
                + " plain text, set '%s' = 'true'; if a backslash escapes them, set '%s' = '\\'")
            .formatted(
                CsvOptions.DISABLE_QUOTE_CHARACTER.key(), CsvOptions.ESCAPE_CHARACTER.key()));
  }

  static MalformedText tooLong(long linesBefore, int maxBytes) {
    return new MalformedText(
        "RECORD_TOO_LARGE",
        linesBefore,
        ("the record that begins here is longer than %s. Look for a quote that is never closed,"
                + " check '%s', or raise '%s'")
            .formatted(
                new MemorySize(maxBytes),
                CsvOptions.LINE_DELIMITER.key(),
                CsvOptions.MAX_RECORD_SIZE.key()));
  }

  static MalformedText notUtf8(long linesBefore, byte found) {
    return new MalformedText(
        FileText.WRONG_CHARSET,
        linesBefore,
        "the byte 0x%02X is not valid UTF-8. Set '%s' to the file's charset, such as windows-1252"
            .formatted(found, CsvOptions.CHARSET.key()));
  }

  /** The error for a user, given the line at which the scanner began. */
  public BadRecordException in(FileText file, long firstLine) {
    return new BadRecordException(
        "%s: %s: %s.".formatted(code, file.place(firstLine + linesBefore), getMessage()));
  }
}
