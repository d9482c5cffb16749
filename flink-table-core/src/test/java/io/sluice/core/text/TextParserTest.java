package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.Target;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.testing.RandomData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextParserTest {
  private static final TimeRules BERLIN =
      new TimeRules(ZoneId.of("Europe/Berlin"), null, "x.epoch-unit");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT              | 12                             | 12
          INT              | ' +12.0 '                      | 12
          INT              | 1.2E1                          | 12
          INT              | 1200e-2                        | 12
          INT              | -2147483648                    | -2147483648
          INT              | 0e999999                       | 0
          TINYINT          | -128                           | -128
          BIGINT           | -9223372036854775808           | -9223372036854775808
          BIGINT           | 00000000000000000000000007     | 7
          DECIMAL(4, 1)    | 2.25                           | 2.3
          DECIMAL(4, 1)    | -2.25                          | -2.3
          DECIMAL(4, 1)    | .5                             | 0.5
          DECIMAL(4, 1)    | 999.94                         | 999.9
          DECIMAL(4, 1)    | 1e-999999                      | 0.0
          DECIMAL(30, 20)  | 1234567890.1234567890123456789 | 1234567890.12345678901234567890
          DOUBLE           | -1.5e3                         | -1500.0
          DOUBLE           | NaN                            | NaN
          FLOAT            | -Infinity                      | -Infinity
          BOOLEAN          | YeS                            | true
          BOOLEAN          | F                              | false
          BOOLEAN          | 1                              | true
          BYTES            | AP8=                           | 00ff
          DATE             | 1970-01-02                     | 1
          DATE             | 1969-12-31 00:00:00            | -1
          TIME(3)          | 00:00:01.2349                  | 1234
          TIME(0)          | 00:01                          | 60000
          TIME(0)          | 00:00:01.25                    | 1250
          TIMESTAMP(3)     | 2024-03-15T10:00               | 2024-03-15T10:00
          TIMESTAMP(3)     | 2024-03-15                     | 2024-03-15T00:00
          TIMESTAMP(3)     | 2024-03-15T10:00:00Z           | 2024-03-15T11:00
          TIMESTAMP(3)     | 2024-07-15 23:30:00-0330       | 2024-07-16T05:00
          TIMESTAMP(1)     | 1969-12-31 23:59:59.999        | 1969-12-31T23:59:59.900
          TIMESTAMP(6)     | 2024-03-15 10:00:00.123456789  | 2024-03-15T10:00:00.123456
          TIMESTAMP_LTZ(3) | 2024-03-15 10:00:00            | 2024-03-15T09:00
          TIMESTAMP_LTZ(3) | 2024-03-15 10:00:00 +02        | 2024-03-15T08:00
          TIMESTAMP_LTZ(3) | 2024-03-15 10:00:00 UTC        | 2024-03-15T10:00
          TIMESTAMP_LTZ(3) | 2024-10-27T02:30+01:00[Europe/Paris] | 2024-10-27T01:30
          TIMESTAMP_LTZ(3) | 2024-07-01T08:30:00.5Z[UTC]    | 2024-07-01T08:30:00.500
          TIMESTAMP(3)     | 2024-03-15T10:00-01:00[Etc/GMT+1] | 2024-03-15T12:00
          TIMESTAMP_LTZ(3) | 1890-01-01T01:00+00:53:28[Europe/Berlin] | 1890-01-01T00:06:32
          TIMESTAMP_LTZ(3) | 2024-03-31 02:30:00            | 2024-03-31T01:30
          TIMESTAMP_LTZ(3) | 2024-10-27 02:30:00            | 2024-10-27T00:30
          """)
  void reads(String type, String text, String expected) {
    assertThat(parse(type, text, BERLIN)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT           | 1.5                       | whole number
          INT           | 3000000000                | whole number
          INT           | 1e999999                  | whole number
          INT           | 1e-999999                 | whole number
          INT           | 1e9999999                 | 6 digits in its exponent
          INT           | -                         | not a number
          INT           | 1e                        | not a number
          INT           | 1,000                     | not a number
          INT           | ''                        | empty
          TINYINT       | 128                       | range
          BIGINT        | 9223372036854775808       | range
          BIGINT        | 18446744073709551617      | range
          DECIMAL(4, 1) | 12345.6                   | too many digits
          DECIMAL(4, 1) | 999.95                    | too many digits
          DECIMAL(18, 9)| 9223372036854775807       | too many digits
          DOUBLE        | 1e999                     | too large
          DOUBLE        | 1d                        | not a number
          DOUBLE        | -0x1p3                    | not a number
          FLOAT         | 1e39                      | too large
          BOOLEAN       | maybe                     | true/false
          BOOLEAN       | 2                         | true/false
          BYTES         | not base64!               | Base64
          DATE          | 2024-02-30                | real date
          DATE          | 2023-02-29                | real date
          DATE          | 2024-03-15 10:00:00       | time of day
          TIME          | 24:00:00                  | time of day
          TIMESTAMP(3)  | 2024-03-15 10:00:60       | real date and time
          TIMESTAMP(3)  | 2024-03-15 10:00:00+19:00 | real date and time
          TIMESTAMP(3)  | 2024-03-15T10:00[UTC]     | real date and time
          TIMESTAMP(3)  | 2024-03-15T10:00Z[]       | real date and time
          TIMESTAMP(3)  | 2024-03-15T10:00Z[UTC] 2024-03-16T10:00Z[UTC] | real date and time
          DATE          | 45366                     | if it counts days
          BYTES         | #N/A                      | Base64
          INT           | NAN                       | not a number
          TIMESTAMP(3)  | 1710496800                | x.epoch-unit
          """)
  void rejects(String type, String text, String reason) {
    assertThat(parse(type, text, BERLIN)).isInstanceOf(BadValue.class).asString().contains(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "SECONDS, 1710496800, 2024-03-15T10:00",
    "SECONDS, -0.0015, 1969-12-31T23:59:59.998500",
    "MILLIS, -1, 1969-12-31T23:59:59.999",
    "MILLIS, 1.7104968E12, 2024-03-15T10:00",
    "NANOS, 1710496800000001999, 2024-03-15T10:00:00.000001",
    "MICROS, -1, 1969-12-31T23:59:59.999999"
  })
  void readsBareNumbersInTheGivenUnit(EpochUnit unit, String text, String expected) {
    TimeRules rules = new TimeRules(ZoneId.of("Asia/Tokyo"), unit, "x");
    assertThat(parse("TIMESTAMP_LTZ(6)", text, rules)).hasToString(expected);
  }

  @Test
  void millisecondsTakenForSecondsAreABadValue() {
    TimeRules rules = new TimeRules(ZoneOffset.UTC, EpochUnit.SECONDS, "x");
    assertThat(parse("TIMESTAMP(3)", "1710496800000", rules)).asString().contains("9999");
  }

  @Test
  void everyDayOfTheCalendarIsKnownAndNoOther() {
    TimeText time = new TimeText();
    for (int year : new int[] {0, 1, 399, 400, 1900, 1970, 2000, 2023, 2024, 2100, 9999}) {
      for (int month = 0; month <= 13; month++) {
        for (int day = 0; day <= 32; day++) {
          byte[] text = "%04d-%02d-%02d".formatted(year, month, day).getBytes(UTF_8);
          boolean real = month % 13 > 0 && YearMonth.of(year, month).isValidDay(day);
          assertThat(time.scanTimestamp(text, 0, text.length)).isEqualTo(real);
          if (real) {
            assertThat(time.localMilli() / TimeText.MILLIS_PER_DAY)
                .isEqualTo(LocalDate.of(year, month, day).toEpochDay());
          }
        }
      }
    }
  }

  @Test
  void refusesOverlongNumbers() {
    assertThat(parse("DECIMAL(38, 0)", "1".repeat(1_000_000), BERLIN))
        .asString()
        .contains("at most 1000");
  }

  @Test
  void decimalsAgreeWithBigDecimal() {
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      int precision = random.nextInt(1, 39);
      int scale = random.nextInt(precision + 1);
      BigDecimal value =
          new BigDecimal(new BigInteger(random.nextInt(1, 90), random), random.nextInt(-5, 25));
      value = random.nextBoolean() ? value : value.negate();
      String text = random.nextBoolean() ? value.toString() : value.toPlainString();
      DecimalData expected = DecimalData.fromBigDecimal(value, precision, scale);

      Object actual = parse("DECIMAL(%d, %d)".formatted(precision, scale), text, BERLIN);

      assertThat(actual instanceof BadValue ? null : actual)
          .as("%s as (%d, %d)", text, precision, scale)
          .isEqualTo(expected == null ? null : expected.toString());
    }
  }

  @Test
  void readsBackWhatIsPrinted() {
    RandomData data = new RandomData(2);
    byte[] printed = new byte[TextPrinter.ROOM];
    List<String> types =
        List.of(
            "BIGINT",
            "DECIMAL(18, 18)",
            "DECIMAL(18, 3)",
            "DECIMAL(38, 10)",
            "DATE",
            "TIME(3)",
            "TIMESTAMP(9)",
            "TIMESTAMP_LTZ(4)");
    for (int i = 0; i < 2000; i++) {
      String name = data.pick(types);
      LogicalType type = RandomData.type(name).copy(false);
      Object value = data.value(type);
      int length =
          switch (type.getTypeRoot()) {
            case BIGINT -> TextPrinter.integer(printed, 0, (Long) value);
            case DECIMAL -> TextPrinter.decimal(printed, 0, (DecimalData) value);
            case DATE -> TextPrinter.date(printed, 0, (Integer) value);
            case TIME_WITHOUT_TIME_ZONE -> TextPrinter.time(printed, 0, (Integer) value);
            default ->
                TextPrinter.timestamp(printed, 0, (TimestampData) value, 'T', name.contains("LTZ"));
          };
      String text = new String(printed, 0, length, UTF_8);
      assertThat(parse(name, text, BERLIN)).as(text).isEqualTo(RandomData.plain(value, type));
    }
    assertThat(new String(printed, 0, TextPrinter.integer(printed, 0, Long.MIN_VALUE), UTF_8))
        .isEqualTo(Long.toString(Long.MIN_VALUE));
  }

  /** The value, or the {@link BadValue}. */
  private static Object parse(String type, String text, TimeRules rules) {
    RowType rowType = RowType.of(RandomData.type(type));
    RowAssembler row = new RowAssembler(ScanPlan.of(rowType), OnError.FAIL);
    Target target = row.valueColumns(rowType, new int[] {0}).fields().get(0);
    byte[] padded = ("<" + text + ">").getBytes(UTF_8);
    new TextParser(target, rules).parse(padded, 1, padded.length - 1);
    BadValue fault = row.worstFault();
    return fault != null ? fault : ((List<?>) RandomData.plain(row.finish(), rowType)).get(0);
  }
}
