package io.sluice.csv.layout;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.text.FileText;

/** The error for a line that may or may not belong to the table. */
final class Doubts {
  private Doubts() {}

  /**
   * @param doubt what the line may be, as the rest of a sentence
   */
  static BadRecordException about(FileText file, Line line, String doubt) {
    return new BadRecordException(
        ("AMBIGUOUS: %s: the line (%s) %s. Set '%s' to skip to pass over it. If it belongs to the"
                + " table, set that option to read (in a catalog, on the catalog itself, since the"
                + " columns may change).")
            .formatted(
                file.place(line.number()),
                HeaderMatch.shown(line.cells()),
                doubt,
                CsvOptions.DOUBTFUL_LINES.key()));
  }
}
