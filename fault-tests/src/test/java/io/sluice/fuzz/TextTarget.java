package io.sluice.fuzz;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.core.text.EpochUnit;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import io.sluice.testing.RandomData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;

/** Text to a value of each simple type: taken or refused just as {@link TextOracle} has it. */
public final class TextTarget {
  private static final RowType COLUMNS =
      RandomData.columns(
          """
          a TINYINT, b SMALLINT, c INT, d BIGINT, e DECIMAL(4,1), f DECIMAL(18,0), g DECIMAL(18,18),
          h DECIMAL(38,10), i FLOAT, j DOUBLE, k BOOLEAN, l STRING, m BYTES, n DATE, o TIME(0),
          p TIME(3), q TIMESTAMP(1), r TIMESTAMP(9), s TIMESTAMP_LTZ(3), t TIMESTAMP_LTZ(7)""");
  private static final RowAssembler ROW = new RowAssembler(ScanPlan.of(COLUMNS), OnError.NULL);
  private static final List<TextParser> PARSERS =
      ROW
          .valueColumns(COLUMNS, IntStream.range(0, COLUMNS.getFieldCount()).toArray())
          .fields()
          .stream()
          .map(
              target ->
                  new TextParser(target, new TimeRules(TextOracle.ZONE, EpochUnit.MILLIS, "unit")))
          .toList();

  private TextTarget() {}

  static List<byte[]> seeds() {
    return Seeds.utf8(
        "12",
        " -1.25E1\t",
        "9223372036854775807",
        "0.9999999999999999995",
        "1e-999999",
        "-Infinity",
        "NaN",
        "3.4028236e38",
        "Yes",
        "aGk=",
        "é北🚲",
        "23:59:59.9999",
        "2024-02-29",
        "2024-03-31 02:30",
        "2024-10-27T02:30:00.123456789+02:00",
        "1890-10-27T02:30+00:53:28[Europe/Berlin]",
        "#n/a",
        "0000-01-01t00:00:00 UTC",
        "9999-12-31 23:59:59,5-0130",
        "1710496800000.5");
  }

  public static void fuzzerTestOneInput(byte[] input) {
    // Digits on both sides, which a parser that looks past its range would take in.
    byte[] padded = new byte[input.length + 2];
    Arrays.fill(padded, (byte) '1');
    System.arraycopy(input, 0, padded, 1, input.length);
    ROW.begin();
    PARSERS.forEach(parser -> parser.parse(padded, 1, 1 + input.length));
    String text = TextOracle.decode(input);
    Outcome.requireEqual(
        RandomData.plain(ROW.finish(), COLUMNS),
        COLUMNS.getChildren().stream()
            .map(type -> TextOracle.value(text, type).orElse(null))
            .toList(),
        text);
  }
}
