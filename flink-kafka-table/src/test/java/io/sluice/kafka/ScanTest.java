package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.Ports;
import io.sluice.testing.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.types.DataType;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What a scan makes of records: columns, keys, metadata, tombstones and other formats. */
class ScanTest {
  private static final String[] JSON_KEY = {
    "key.format",
    "json",
    "key.fields",
    "k_id",
    "key.fields-prefix",
    "k_",
    "value.fields-include",
    "EXCEPT_KEY"
  };

  @Test
  void keyValueAndMetadataMakeOneRow() {
    TestTopic topic = TestTopic.create(2);
    ProducerRecord<byte[], byte[]> record = topic.record(1, 1500L, "{'id':7}", "{'id':'a'}");
    record.headers().add("trace", "x".getBytes(UTF_8)).add("empty", null);
    KAFKA.send(
        List.of(
            record,
            topic.record(1, 2000L, null, "{'id':'b'}"),
            topic.record(1, 1L, "{'id':8}", null)));
    Sql sql =
        topic.declare(
            Sql.batch(),
            """
            `offset` BIGINT METADATA VIRTUAL, id STRING, `partition` INT METADATA VIRTUAL, k_id INT,
            `timestamp` TIMESTAMP_LTZ(3) METADATA, headers MAP<STRING, BYTES> METADATA,
            `timestamp-type` STRING METADATA VIRTUAL, `leader-epoch` INT METADATA VIRTUAL,
            topic STRING METADATA VIRTUAL""",
            JSON_KEY);

    assertThat(sql.lines("SELECT * FROM t"))
        .containsExactly(
            "0, a, 1, 7, 1970-01-01T00:00:01.500Z, {trace=[120], empty=null}, CreateTime, 0, "
                + topic.name(),
            "1, b, 1, null, 1970-01-01T00:00:02Z, {}, CreateTime, 0, " + topic.name());
    assertThat(sql.lines("SELECT COUNT(*), MAX(`offset`) FROM t")).containsExactly("2, 1");
  }

  @Test
  void nestedFieldsArePushedDownAndUnreadOnesNeverConverted() {
    Sql sql =
        TestTopic.of("{'n':'bad','r':{'a':1,'b':'bad','c':{'d':'x'}}}", "{'r':null}")
            .declare(Sql.batch(), "n INT, r ROW<a INT, b INT, c ROW<d STRING>>");
    String query = "SELECT t.r.c.d, t.r.a FROM t";

    assertThat(sql.explain(query)).contains("project=[r_c_d, r_a]");
    assertThat(sql.lines(query)).containsExactly("x, 1", "null, null");
  }

  @Test
  void aBareCountConvertsNoColumn() {
    Sql sql =
        TestTopic.of("{'n':'bad','s':'a'}", null, "[{},{}]")
            .declare(Sql.batch("parallelism.default", "2"), "n INT, s STRING");

    assertThat(sql.lines("SELECT COUNT(*), COUNT(1) FROM t")).containsExactly("3, 3");
    assertThat(
            sql.lines(
                "SELECT COUNT(*) FROM t UNION ALL SELECT COUNT(s) FROM t UNION ALL SELECT COUNT(*) + 1 FROM t"
                    + " UNION ALL SELECT COUNT(*) FROM t WHERE s = 'b'"))
        .containsExactlyInAnyOrder("3", "1", "4", "0");
  }

  @Test
  void aNotNullFieldOfANullRowIsNull() {
    Sql sql =
        TestTopic.of("{'r':{'a':1}}", "{}")
            .declare(Sql.batch(), "r ROW<a INT NOT NULL, b INT>, n INT");
    assertThat(sql.lines("SELECT t.r.a, t.r.a + 1 FROM t")).containsExactly("1, 2", "null, null");
    assertThat(sql.lines("SELECT t.r.a, COUNT(*) FROM t GROUP BY t.r.a"))
        .containsExactlyInAnyOrder("1, 1", "null, 1");
    assertThat(sql.lines("SELECT COUNT(t.r.a), MIN(t.r.a) FROM t")).containsExactly("1, 1");
    assertThat(sql.lines("SELECT t.r.a FROM t WHERE t.r.a < 5")).containsExactly("1");
  }

  @Test
  void equalRowsAndMapsGroupTogetherWhateverTheOrderOfTheirKeys() {
    Sql sql =
        TestTopic.of(
                "{'r':{'a':['a long first value'],'b':['a long second value']},'m':{'x':1,'y':2}}",
                "{'m':{'y':2,'x':1},'r':{'b':['a long second value'],'a':['a long first value']}}")
            .declare(
                Sql.streaming(),
                "r ROW<a ARRAY<STRING>, b ARRAY<STRING>>, m MAP<STRING, INT>",
                "scan.bounded.mode",
                "latest-offset");
    assertThat(sql.lines("SELECT COUNT(*) FROM t GROUP BY r, m")).containsExactly("2");
  }

  @Test
  void underRawATombstoneIsANullValue() {
    Sql sql = TestTopic.of("one", null).declare(Sql.batch(), "v STRING", "format", "raw");
    assertThat(sql.lines("SELECT v FROM t")).containsExactly("one", "null");
  }

  @Test
  void flinksOwnFormatsAreProjectedAfterTheyHaveReadTheRecord() {
    Sql sql =
        TestTopic.of("1,a;2,2.50", "no,b;3,1", "3,c;4,0.1")
            .declare(
                Sql.batch(),
                "id INT, r ROW<s STRING, n INT>, d DECIMAL(20, 2)",
                "format",
                "csv",
                "scan.on-error",
                "skip");
    assertThat(sql.lines("SELECT d, t.r.n FROM t")).containsExactly("2.50, 2", "0.10, 4");
  }

  @Test
  void aChangelogFormatKeepsItsKindsAndMetadataAndTakesNoFilterOrLimit() {
    Sql sql =
        TestTopic.of(
                "{'op':'c','after':{'id':1,'n':1},'source':{'table':'x'}}",
                "{'op':'c','after':{'id':2,'n':5},'source':{'table':'x'}}",
                "{'op':'u','before':{'id':1,'n':1},'after':{'id':1,'n':9},'source':{'table':'x'}}",
                "{'op':'d','before':{'id':2,'n':5},'source':{'table':'x'}}",
                null)
            .declare(
                Sql.streaming(),
                "id INT, n INT, origin STRING METADATA FROM 'value.source.table' VIRTUAL, PRIMARY KEY (id) NOT ENFORCED",
                "format",
                "debezium-json",
                "scan.bounded.mode",
                "latest-offset");

    assertThat(sql.lines("SELECT origin, n FROM t WHERE n > 2")).containsExactly("x, 9");
    assertThat(sql.lines("SELECT n FROM t LIMIT 1")).containsExactly("9");
  }

  @Test
  void readsListsAndPatternsOfTopics() {
    TestTopic one = TestTopic.of("{'id':1}");
    TestTopic two = TestTopic.of("{'id':2}");
    Sql sql = Sql.batch("parallelism.default", "2");
    one.declareAs(
        "listed", sql, "id INT", "topic", one.name() + ";" + two.name(), "scan.parallelism", "3");
    one.declareAs(
        "matched", sql, "id INT", "topic", null, "topic-pattern", one.name() + "|" + two.name());
    one.declareAs("unmatched", sql, "id INT", "topic", null, "topic-pattern", "nothing-.*");

    assertThat(
            sql.lines(
                "SELECT * FROM listed UNION ALL SELECT * FROM matched UNION ALL SELECT * FROM unmatched"))
        .containsExactlyInAnyOrder("1", "2", "1", "2");
  }

  @Test
  void aMissingTopicIsNamedAndNotCreated() {
    Sql sql = new TestTopic("no-such-topic").declare(Sql.batch(), "id INT");
    assertThat(sql.error("SELECT * FROM t")).contains("Topic 'no-such-topic' does not exist");
  }

  @Test
  void aBrokerThatIsDownFailsTheQueryInEveryMode() {
    String nobody = "127.0.0.1:" + Ports.free();
    Sql sql =
        new TestTopic("any")
            .declare(
                Sql.streaming(),
                "id INT",
                "properties.bootstrap.servers",
                nobody,
                "scan.on-error",
                "skip",
                "properties.default.api.timeout.ms",
                "300");
    assertThat(sql.error("SELECT * FROM t")).contains("Kafka at " + nobody + " did not answer");
  }

  @Test
  void aSelfJoinRunsFromACompiledPlan() throws Exception {
    TestTopic out = TestTopic.create(1);
    Sql sql =
        Sql.streaming(
            "table.exec.uid.generation", "ALWAYS", "table.optimizer.reuse-source-enabled", "false");
    TestTopic.of("{'id':1,'boss':2}", "{'id':2,'boss':9}")
        .declare(sql, "id INT, boss INT", "scan.bounded.mode", "latest-offset");
    out.declareAs("o", sql, "id INT");
    String plan =
        sql.tables()
            .compilePlanSql(
                "INSERT INTO o SELECT b.boss FROM t a JOIN t b ON a.boss = b.id WHERE a.id < 5")
            .asJsonString();

    sql.tables().loadPlan(PlanReference.fromJsonString(plan)).execute().await();

    assertThat(out.contents()).containsExactly("0 null {'id':9}");
  }

  @Test
  void theBuilderGivesATableToWriteAndRead() {
    TestTopic topic = TestTopic.create(1);
    Properties properties = new Properties();
    properties.put("bootstrap.servers", List.of(KAFKA.bootstrapServers()));
    properties.put("max.poll.records", 10);
    DataType type = DataTypes.ROW(DataTypes.FIELD("at time", DataTypes.TIMESTAMP(3)));
    Sql sql = Sql.streaming();
    sql.tables().createTemporaryTable("w", KafkaTable.json(topic.name(), properties, type));
    sql.tables()
        .createTemporaryTable(
            "r",
            KafkaTable.builder()
                .topic(topic.name())
                .properties(properties)
                .json()
                .fields(type)
                .metadata("o", DataTypes.BIGINT(), "offset")
                .watermark("at time", Duration.ofSeconds(1))
                .bounded()
                .ignoreParseErrors()
                .build());

    sql.run("INSERT INTO w VALUES TIMESTAMP '2024-03-15 10:00:00'");
    topic.send(0, null, "broken");

    assertThat(sql.lines("SELECT * FROM r")).containsExactly("2024-03-15T10:00, 0");
  }
}
