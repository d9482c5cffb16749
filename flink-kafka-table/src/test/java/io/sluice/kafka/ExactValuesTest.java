package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values go through SQL unchanged, in a zone with daylight saving. */
class ExactValuesTest {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** A column's type, its value in JSON, and what Avro's reader must find. */
  private static final List<String[]> VALUES =
      """
      BOOLEAN          | true                          | true
      TINYINT          | -128                          | -128
      SMALLINT         | 32767                         | 32767
      INT              | -2147483648                   | -2147483648
      BIGINT           | 9007199254740993              | 9007199254740993
      FLOAT            | 1.1                           | 1.1
      DOUBLE           | 0.30000000000000004           | 0.30000000000000004
      DOUBLE           | "NaN"                         | NaN
      DECIMAL(5, 2)    | -0.05                         | -0.05
      DECIMAL(38, 10)  | 1234567890123456789012345678.0123456789 | 1234567890123456789012345678.0123456789
      VARCHAR(3)       | "Zürich 北京"                 | Zürich 北京
      CHAR(9)          | "short"                       | short
      VARBINARY(1)     | "YWJj"                        | abc
      DATE             | "1582-10-10"                  | 1582-10-10
      TIME(3)          | "23:59:59.999"                | 23:59:59.999
      TIMESTAMP(3)     | "2024-03-31 02:30:00"         | 2024-03-31T02:30:00Z
      TIMESTAMP(3)     | "1969-12-31 23:59:59.5"       | 1969-12-31T23:59:59.500Z
      TIMESTAMP(6)     | "0001-01-01 00:00:00.000001"  | 0001-01-01T00:00:00.000001Z
      TIMESTAMP(9)     | "1969-12-31 23:59:59.999999999" | -1
      TIMESTAMP_LTZ(3) | "2024-10-27 00:30:00Z"        | 2024-10-27T00:30:00Z
      TIMESTAMP_LTZ(3) | "2024-10-27 01:30:00Z"        | 2024-10-27T01:30:00Z
      TIMESTAMP_LTZ(6) | "1890-01-01 00:00:00.000001Z" | 1890-01-01T00:00:00.000001Z
      ARRAY<TIME(3)>   | ["00:00:00.001",null]         | [00:00:00.001, null]
      MAP<STRING, TIMESTAMP(3)> | {"k":"2024-03-31 02:30:00"} | {k=2024-03-31T02:30:00Z}
      MULTISET<STRING> | {"k":2}                       | {k=2}
      ROW<s VARCHAR(1), n INT> | {"s":"long","n":null} | {"s": "long", "n": null}
      """
          .lines()
          .map(line -> line.split(" +\\| "))
          .toList();

  private final Sql sql = Sql.batch("table.local-time-zone", "Europe/Berlin");

  @Test
  void jacksonReadsEveryTypeThatTheSinkWrites() throws IOException {
    assertThat(JSON.readTree(copyAll())).isEqualTo(JSON.readTree(record()));
  }

  @Test
  void avroReadsEveryTypeThatTheSinkWrites() throws IOException {
    GenericData data = new GenericData();
    List.of(
            new Conversions.DecimalConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion())
        .forEach(data::addLogicalTypeConversion);
    try (StandInRegistry registry = new StandInRegistry()) {
      byte[] framed = copyAll("format", "avro-confluent", "avro-confluent.url", registry.url());
      byte[] reply =
          URI.create(registry.url() + "/schemas/ids/1").toURL().openStream().readAllBytes();
      Schema schema = new Schema.Parser().parse(JSON.readTree(reply).path("schema").asText());
      GenericRecord read =
          new GenericDatumReader<GenericRecord>(schema, schema, data)
              .read(null, DecoderFactory.get().binaryDecoder(framed, 5, framed.length - 5, null));

      assertThat(IntStream.range(0, VALUES.size()).mapToObj(read::get))
          .map(value -> value instanceof ByteBuffer bytes ? UTF_8.decode(bytes) : value)
          .map(Object::toString)
          .containsExactlyElementsOf(VALUES.stream().map(value -> value[2]).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro", "csv"})
  void aTimeKeepsItsMillisecondsInKeysFiltersAndNestedFields(String format) {
    TestTopic.create(1)
        .declare(
            sql,
            "k TIME(3) PRIMARY KEY NOT ENFORCED, r ROW<v TIME(3)>",
            "format",
            format,
            "key.format",
            format);
    sql.run(
        "INSERT INTO t SELECT v, ROW(v) FROM (VALUES TIME '10:00:00.250', TIME '10:00:00.500', TIME '10:00:00.750') AS times (v)");
    LocalTime half = LocalTime.parse("10:00:00.500");

    assertThat(
            sql.rows("SELECT * FROM t WHERE k > TIME '10:00:00.250' AND r.v < TIME '10:00:00.750'"))
        .containsExactly(Row.of(half, Row.of(half)));
  }

  @Test
  void aTimeLiteralKeepsItsMillisecondsInAnyFilter() {
    TestTopic.of("{'v':'10:00:00'}", "{'v':'10:00:00.250'}", "{'v':'10:00:00.750'}")
        .declare(sql, "v TIME(3)");
    List<String> filters =
        List.of(
            "v IN (TIME '10:00:00.250', TIME '10:00:00.500')",
            "v BETWEEN TIME '10:00:00.100' AND TIME '10:00:00.500'",
            "v > TIME '10:00:00' AND v <> TIME '10:00:00.750'");

    // Flink puts the literal, cut to TIME(0), in place of a column that must equal it.
    assertThat(sql.lines("SELECT v FROM t WHERE v = TIME '10:00:00.250'")).containsExactly("10:00");
    for (String filter : filters) {
      assertThat(sql.lines("SELECT v FROM t WHERE " + filter))
          .as(filter)
          .containsExactly("10:00:00.250");
    }
  }

  @Test
  void everyLineOfEveryRecordIsARow() {
    TestTopic topic = TestTopic.create(1);
    KAFKA.send(
        IntStream.range(0, 3000)
            .mapToObj(i -> topic.record(0, null, null, "{'n':1}\n".repeat(1 + i % 3)))
            .toList());
    // With small polls, the fetcher's thread converts some records ahead of the task.
    topic.declare(
        sql, "n INT, o BIGINT METADATA FROM 'offset'", "properties.max.poll.records", "50");

    assertThat(sql.lines("SELECT SUM(n), MAX(o) FROM t")).containsExactly("6000, 2999");
    assertThat(sql.lines("SELECT COUNT(*) FROM t")).containsExactly("6000");
  }

  @Test
  void aKeyOfSeveralLinesIsBroken() {
    TestTopic.create(1)
        .send(0, "{'k':1}\n{'k':2}", "{}")
        .declare(sql, "k INT PRIMARY KEY NOT ENFORCED, n INT", "key.format", "json");

    assertThat(sql.error("SELECT * FROM t")).contains("its key is broken", "rows");
  }

  /** Copies {@link #record} to a topic with these options, and gives what arrives there. */
  private byte[] copyAll(String... options) {
    String columns = join("c%d %s", 0);
    TestTopic.of(record()).declareAs("source", sql, columns);
    TestTopic sink = TestTopic.create(1);
    sink.declare(sql, columns, options).run("INSERT INTO t SELECT * FROM source");
    return KAFKA.records(sink.name()).get(0).value();
  }

  private static String record() {
    return "{" + join("\"c%d\":%s", 1) + "}";
  }

  private static String join(String form, int part) {
    return IntStream.range(0, VALUES.size())
        .mapToObj(i -> form.formatted(i, VALUES.get(i)[part]))
        .collect(Collectors.joining(", "));
  }
}
