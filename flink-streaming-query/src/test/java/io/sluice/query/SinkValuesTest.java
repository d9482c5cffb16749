package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static io.sluice.query.Orders.once;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.RandomData;
import io.sluice.testing.Sql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every type through every sink, alone and nested, with the machine in Berlin and the session in
 * New York. Others' readers give the values back.
 */
class SinkValuesTest {
  private static final TimeZone MACHINE_ZONE = TimeZone.getDefault();
  private static final ObjectMapper JACKSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private record Value(String type, Object value) {}

  private static final List<Value> VALUES =
      List.of(
          new Value("BOOLEAN", true),
          new Value("TINYINT", Byte.MIN_VALUE),
          new Value("SMALLINT", Short.MIN_VALUE),
          new Value("INT", Integer.MIN_VALUE),
          new Value("BIGINT", Long.MIN_VALUE),
          new Value("FLOAT", 1.1f),
          new Value("DOUBLE", -1.0000000000000002e-300),
          new Value("DECIMAL(9, 2)", new BigDecimal("-0.10")),
          new Value("DECIMAL(38, 10)", new BigDecimal("-9999999999999999999999999999.9999999999")),
          new Value("CHAR(8)", "short"),
          new Value("VARCHAR(3)", "Åre \"is\", 😀 longer"),
          new Value("VARBINARY(2)", new byte[] {0, -1, 10}),
          new Value("DATE", LocalDate.parse("0001-01-01")),
          new Value("TIME(3)", LocalTime.parse("23:59:58.123")),
          // The hours that Berlin and New York skip.
          new Value("TIMESTAMP(3)", LocalDateTime.parse("2024-03-31T02:30")),
          new Value("TIMESTAMP(0)", LocalDateTime.parse("2024-03-10T02:30")),
          new Value("TIMESTAMP(3)", LocalDateTime.parse("1969-12-31T23:59:59.5")),
          new Value("TIMESTAMP(6)", LocalDateTime.parse("1969-12-31T23:59:59.999999")),
          new Value("TIMESTAMP(6)", LocalDateTime.parse("1969-12-31T23:59:59.000001")),
          new Value("TIMESTAMP(6)", LocalDateTime.parse("1969-12-31T23:59:58.25")),
          new Value("TIMESTAMP(9)", LocalDateTime.parse("1500-06-15T12:00:00.123456")),
          new Value("TIMESTAMP(6)", LocalDateTime.parse("9999-12-31T23:59:59.999999")),
          new Value("TIMESTAMP_LTZ(3)", Instant.parse("2024-03-31T02:30:00Z")),
          // The second time that it is half past one in New York that night.
          new Value("TIMESTAMP_LTZ(3)", Instant.parse("2024-11-03T06:30:00Z")),
          new Value("TIMESTAMP_LTZ(6)", Instant.parse("1960-01-01T10:00:00.000001Z")));

  @TempDir Path folder;

  @BeforeAll
  static void moveToBerlin() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(MACHINE_ZONE);
  }

  private static Table table(String columns, Row... rows) {
    Sql sql = Sql.streaming("table.local-time-zone", "America/New_York");
    ExternalTypeInfo<Row> type =
        ExternalTypeInfo.of(TypeConversions.fromLogicalToDataType(RandomData.columns(columns)));
    return sql.tables().fromDataStream(sql.streams().fromData(type, rows));
  }

  /** One row. Each value is in the column cN, and in nN in a list before a NULL, and in a map. */
  private static StreamingQuery everywhere(List<Value> values) {
    List<String> columns = new ArrayList<>();
    List<Object> row = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i).value();
      Object[] list = (Object[]) java.lang.reflect.Array.newInstance(value.getClass(), 2);
      list[0] = value;
      columns.add(
          "c%d %s, n%1$d ROW<l ARRAY<%2$s>, m MAP<STRING, %2$s>>"
              .formatted(i, values.get(i).type()));
      row.addAll(List.of(value, Row.of(list, Map.of("k", value))));
    }
    return StreamingQuery.of(table(String.join(", ", columns), Row.of(row.toArray())));
  }

  private Path written(StreamingQuery query, SinkType sink) throws Exception {
    once(query.sink(sink).path(folder + "/out").checkpointLocation(folder + "/state"));
    return Readers.visibleFiles(folder.resolve("out")).get(0);
  }

  /** Given the texts that a reader found in the column, the list and the map. */
  private static void assertAllAre(Value expected, List<String> texts) {
    assertThat(texts).as(expected.type()).hasSize(4).element(2).isEqualTo("null");
    for (int place : new int[] {0, 1, 3}) {
      assertThat(parse(texts.get(place), expected.value()))
          .as("%s in place %d", expected.type(), place)
          .isEqualTo(expected.value());
    }
  }

  private static Object parse(String text, Object like) {
    String time = text.replace(' ', 'T');
    if (like instanceof byte[]) {
      return Base64.getDecoder().decode(text);
    } else if (like instanceof BigDecimal decimal) {
      return new BigDecimal(text).setScale(decimal.scale());
    } else if (like instanceof Float) {
      return Float.valueOf(text);
    } else if (like instanceof Double) {
      return Double.valueOf(text);
    } else if (like instanceof LocalDateTime) {
      return LocalDateTime.parse(time);
    } else if (like instanceof Instant) {
      return time.matches(".*T.*[-+Z].*")
          ? OffsetDateTime.parse(time).toInstant()
          : LocalDateTime.parse(time).toInstant(ZoneOffset.UTC);
    }
    return text.equals(like.toString()) ? like : text;
  }

  private static void assertHasAll(String json) throws Exception {
    JsonNode row = JACKSON.readTree(json);
    for (int i = 0; i < VALUES.size(); i++) {
      String nested = "/n" + i;
      assertAllAre(
          VALUES.get(i),
          Stream.of("/c" + i, nested + "/l/0", nested + "/l/1", nested + "/m/k")
              .map(place -> row.at(place).asText())
              .toList());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "COMPLETE"})
  void json(OutputMode mode) throws Exception {
    assertHasAll(Files.readString(written(everywhere(VALUES).outputMode(mode), SinkType.JSON)));
  }

  @Test
  void kafka() throws Exception {
    String topic = KAFKA.newTopic("values", 1);
    once(
        everywhere(VALUES)
            .topic(topic)
            .brokers(KAFKA.bootstrapServers())
            .checkpointLocation(folder + "/state"));
    Orders.await(() -> !KAFKA.values(topic).isEmpty());
    assertHasAll(KAFKA.values(topic).get(0));
  }

  @Test
  void csv() throws Exception {
    Path file = written(everywhere(VALUES), SinkType.CSV);
    JsonNode cells =
        JACKSON.readTree(
            Readers.duckDb(
                    "SELECT to_json(t) FROM read_csv('%s', header = true, all_varchar = true) t"
                        .formatted(file))
                .get(0));
    for (int i = 0; i < VALUES.size(); i++) {
      String alone = cells.get("c" + i).asText();
      assertThat(parse(alone, VALUES.get(i).value())).isEqualTo(VALUES.get(i).value());
      assertThat(cells.get("n" + i).asText())
          .isEqualTo(element(element(alone) + ";") + ";" + element("k;" + element(alone)));
    }
  }

  /** As an element of a nested CSV cell. */
  private static String element(String text) {
    return text.matches(".*[;\"].*") ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  @Test
  void parquet() throws Exception {
    Path file = written(everywhere(VALUES), SinkType.PARQUET);
    String texts =
        IntStream.range(0, VALUES.size())
            .mapToObj(
                i ->
                    "[c#@, n#.l[1]@, coalesce(n#.l[2]@, 'null'), n#.m['k']@]"
                        .replaceAll(
                            "([cn]#[^@,]*)@",
                            VALUES.get(i).value() instanceof byte[] ? "base64($1)" : "$1::TEXT")
                        .replace("#", "" + i))
            .collect(Collectors.joining(", ", "SELECT to_json([", "]) FROM '" + file + "'"));
    String[][] read = JACKSON.readValue(Readers.duckDb(texts).get(0), String[][].class);
    for (int i = 0; i < VALUES.size(); i++) {
      assertAllAre(VALUES.get(i), Arrays.asList(read[i]));
    }
  }

  @Test
  void aParquetTimeBefore1970IsADayAndATimeOfThatDay() throws Exception {
    Table time =
        table("t TIMESTAMP(9)", Row.of(LocalDateTime.parse("1969-12-31T00:00:01.000000002")));
    Path file = written(StreamingQuery.of(time), SinkType.PARQUET);
    try (ParquetReader<Group> reader =
        ParquetReader.builder(new GroupReadSupport(), new org.apache.hadoop.fs.Path(file.toUri()))
            .build()) {
      ByteBuffer stored =
          reader.read().getInt96("t", 0).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      assertThat(stored.getLong()).isEqualTo(1_000_000_002L);
      assertThat(stored.getInt()).isEqualTo(2_440_587);
    }
  }

  @Test
  void aParquetTimeThatItsUnitCannotHoldIsRefusedWithAUnitThatCan() throws Exception {
    Table time = table("t TIMESTAMP(6)", Row.of(LocalDateTime.parse("1500-01-01T00:00:00.000001")));
    StreamingQuery query =
        StreamingQuery.of(time).sinkOption("parquet.write.int64.timestamp", "true");
    assertThatThrownBy(
            () ->
                written(query.sinkOption("parquet.timestamp.time.unit", "nanos"), SinkType.PARQUET))
        .hasStackTraceContaining("Set 'parquet.timestamp.time.unit' to micros");
    Path file =
        written(query.sinkOption("parquet.timestamp.time.unit", "micros"), SinkType.PARQUET);
    assertThat(Readers.duckDb("SELECT t::TEXT FROM '" + file + "'"))
        .containsExactly("1500-01-01 00:00:00.000001");
  }

  @Test
  void aNullKeyOfAJsonMapIsRefusedWithAnOptionThatHelps() throws Exception {
    StreamingQuery query =
        StreamingQuery.of(table("m MAP<STRING, INT>", Row.of(Collections.singletonMap(null, 1))));
    assertThatThrownBy(() -> written(query, SinkType.JSON))
        .hasStackTraceContaining("Set 'json.map-null-key.mode' to DROP or LITERAL");
    assertThat(written(query.sinkOption("json.map-null-key.mode", "LITERAL"), SinkType.JSON))
        .hasContent("{\"m\":{\"null\":1}}");
  }

  @Test
  void orc() throws Exception {
    List<Value> values = VALUES.stream().filter(v -> !(v.value() instanceof LocalTime)).toList();
    List<?> row = OrcRows.read(written(everywhere(values), SinkType.ORC)).get(0);
    for (int i = 0; i < values.size(); i++) {
      List<?> nested = (List<?>) row.get(2 * i + 1);
      List<Object> found = new ArrayList<>(List.of(row.get(2 * i)));
      found.addAll((List<?>) nested.get(0));
      found.add(((Map<?, ?>) nested.get(1)).get("k"));
      assertAllAre(values.get(i), found.stream().map(String::valueOf).toList());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC"})
  void manyRowsWithLongListsAndNulls(SinkType sink) throws Exception {
    List<Row> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 2500; n++) {
      String[] words = new String[n % 9];
      int id = n;
      Arrays.setAll(words, i -> (id + i) % 5 == 0 ? null : "w" + id);
      rows.add(n % 7 == 0 ? Row.of(null, null) : Row.of(words, Map.of("w", n + 1)));
      expected.add(n % 7 == 0 ? "null, null" : Arrays.toString(words) + ", {w=" + (n + 1) + "}");
    }
    Table table = table("words ARRAY<STRING>, bag MULTISET<STRING>", rows.toArray(Row[]::new));
    written(StreamingQuery.of(table), sink);
    assertThat(Readers.read(sink, folder.resolve("out")))
        .map(line -> line.replace("NULL", "null"))
        .isEqualTo(expected);
  }

  @Test
  void text() throws Exception {
    Table lines = table("line VARCHAR(3)", Row.of("Åre 😀"), Row.of((Object) null), Row.of("end"));
    assertThat(written(StreamingQuery.of(lines), SinkType.TEXT))
        .content(UTF_8)
        .isEqualTo("Åre 😀\n\nend\n");
  }

  @Test
  void console() throws Exception {
    StringBuffer shown = new StringBuffer();
    once(everywhere(VALUES).console(shown::append));
    String[] cells = shown.toString().lines().skip(3).findFirst().orElseThrow().split(" *\\| *");
    List<String> alone = new ArrayList<>();
    for (int i = 1; i < cells.length; i += 2) {
      alone.add(cells[i]);
      assertThat(cells[i + 1]).isEqualTo("([%s, NULL], {k=%<s})", cells[i]);
    }
    assertThat(String.join("; ", alone))
        .isEqualTo(
            """
            true; -128; -32768; -2147483648; -9223372036854775808; 1.1; -1.0000000000000002E-300; -0.10; \
            -9999999999999999999999999999.9999999999; short; Åre "is", 😀 longer; x'00ff0a'; 0001-01-01; \
            23:59:58.123; 2024-03-31 02:30:00; 2024-03-10 02:30:00; 1969-12-31 23:59:59.5; \
            1969-12-31 23:59:59.999999; 1969-12-31 23:59:59.000001; 1969-12-31 23:59:58.25; \
            1500-06-15 12:00:00.123456; 9999-12-31 23:59:59.999999; 2024-03-30 22:30:00; \
            2024-11-03 01:30:00; 1960-01-01 05:00:00.000001""");
  }
}
