package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.DateOrder;
import io.sluice.csv.layout.DateSpelling;
import io.sluice.csv.options.CsvOptions;
import java.io.IOException;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the spellings that have one meaning, given the file's date order. */
final class DateReader implements CellReader.Respeller {
  private final Target target;
  private final TextParser parser;
  private final String option;
  private final DateSpelling date = new DateSpelling();

  DateReader(Target target, TextParser parser) {
    this.target = target;
    this.parser = parser;
    option =
        (target.type().is(LogicalTypeRoot.DATE)
                ? CsvOptions.DATE_FORMAT
                : CsvOptions.TIMESTAMP_FORMAT)
            .key();
  }

  @Override
  public @Nullable String read(byte[] text, int from, int to, Conventions file) throws IOException {
    if (target.type().is(LogicalTypeFamily.TIME)) {
      int length = date.respellTime(text, from, to);
      return length > 0
          ? parser.tryParse(date.bytes(), 0, length)
          : parser.tryParse(text, from, to);
    } else if (!date.scanDate(text, from, to)) {
      String problem = parser.tryParse(text, from, to);
      return problem == null ? null : problem + "; for another spelling, set '" + option + "'";
    }
    DateOrder shown = date.shownOrder();
    DateOrder order = date.needsOrder() ? file.dateOrder() : null;
    if (order == null && date.isAmbiguous()) {
      throw new AmbiguousValue(
          target,
          new String(text, from, to - from, UTF_8),
          "no value shows whether the day or the month comes first; set '%s' to a pattern with dd/MM/yyyy or MM/dd/yyyy"
              .formatted(option));
    } else if (order != null && shown != null && shown != order) {
      String first = order == DateOrder.DAY_FIRST ? "day" : "month";
      return "this file's dates have the " + first + " first (see '" + option + "')";
    }
    int length = date.respell((order != null ? order : shown) == DateOrder.MONTH_FIRST);
    return parser.tryParse(date.bytes(), 0, length);
  }
}
