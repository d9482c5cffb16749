package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Catalogs.columns;
import static io.sluice.kafka.catalog.Catalogs.create;
import static io.sluice.kafka.catalog.Catalogs.ddl;
import static io.sluice.kafka.catalog.Catalogs.topic;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TypedTablesTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  @AutoClose private final StandInRegistry registry = new StandInRegistry();

  @Test
  void jsonGivesColumnsThatHoldEveryValue() {
    String topic =
        topic(
            "{'n':1,'zip':'007','at':'2024-03-15T10:00:00+02:00','mixed':1,'box':{'sizes':[1]},'_offset':null}",
            "[{'n':2.5,'mixed':{'a':1},'box':{'sizes':[],'day':'2024-03-15'},'id':1234567890123456789012345}]");
    Sql sql = create(Sql.batch());
    assertThat(columns(sql, "k.typed." + topic))
        .containsExactly(
            "n DOUBLE",
            "zip STRING",
            "at TIMESTAMP_LTZ(3)",
            "mixed STRING",
            "box ROW<`sizes` ARRAY<BIGINT>, `day` DATE>",
            "_offset STRING",
            "id STRING",
            "_partition INT",
            "__offset BIGINT",
            "_timestamp TIMESTAMP_LTZ(3)");
    sql.run("INSERT INTO k.typed.%s (n) VALUES (3)", topic);
    assertThat(sql.lines("SELECT n, zip, `at`, mixed, box, id, __offset FROM k.typed." + topic))
        .containsExactly(
            "1.0, 007, 2024-03-15T08:00:00Z, 1, +I[[1], null], null, 0",
            "2.5, null, null, {\"a\":1}, +I[[], 2024-03-15], 1234567890123456789012345, 1",
            "3.0, null, null, null, null, null, 2");
  }

  @Test
  void linesMissingValuesAndNaNLeaveColumnsTheirTypes() {
    String topic =
        topic(
            "{'n':9,'x':1,'country':'NA','t':'10:00:00.250'}\n{'n':'N/A','x':NaN,'only':-Infinity}\n",
            "{'n':10,'x':'Infinity','country':'DE','name':'NaN','at':'2024-03-15T10:00+01:00[Europe/Paris]'}");
    Sql sql = create(Sql.batch());

    assertThat(columns(sql, "k.typed." + topic))
        .startsWith(
            "n BIGINT",
            "x DOUBLE",
            "country STRING",
            "t TIME(3)",
            "only DOUBLE",
            "name STRING",
            "at TIMESTAMP_LTZ(3)");
    assertThat(sql.lines("SELECT n, x, country, t, `only`, name, `at` FROM k.typed." + topic))
        .containsExactly(
            "9, 1.0, NA, 10:00:00.250, null, null, null",
            "null, NaN, null, null, -Infinity, null, null",
            "10, Infinity, DE, null, null, NaN, 2024-03-15T09:00:00Z");
  }

  @Test
  void anInsertSpellsEachTimeAsTheTopicDoes() {
    String record =
        "{'js':'2024-03-15T10:00:00.000Z','sql':'2024-03-15 10:00:00','box':{'py':['2024-03-15T10:00:00.250000+00:00']},'local':'2024-03-15T10:00:00','t':'10:00:00.500'}";
    String topic = topic("{'js':'2024-03-15 10:00:00Z'}", record, record);
    String table = "k.typed." + topic;
    Sql sql = create(Sql.batch("table.local-time-zone", "Europe/Berlin"));
    String rows = " SELECT js, `sql`, box, `local`, t FROM " + table + " WHERE _offset = 1";

    sql.run("INSERT INTO " + table + rows);
    sql.run(ddl(sql, table)).run("INSERT INTO copied" + rows);
    sql.run("INSERT INTO copied /*+ OPTIONS('json.timestamp-format.standard' = 'SQL') */" + rows);

    assertThat(KAFKA.values(topic).subList(3, 5)).containsOnly(record.replace('\'', '"'));
    assertThat(KAFKA.values(topic).get(5)).doesNotContain("T");
    sql.run("CREATE TEMPORARY TABLE other WITH ('format' = 'avro') LIKE " + table);
    assertThat(sql.explain("INSERT INTO other" + rows)).contains("Sink");
  }

  @Test
  void bothEndsOfEveryPartitionAreSampled() {
    String topic = KAFKA.newTopic("large", 3);
    int count = TopicSample.RECORDS_PER_END + 500;
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int partition = 1; partition < 3; partition++) {
      for (int i = 0; i <= count; i++) {
        String name = i == 0 ? "first" : i == count ? "last" : i == count / 2 ? "middle" : "first";
        records.add(LocalKafka.record(topic, partition, null, "{\"" + name + partition + "\":1}"));
      }
    }
    KAFKA.send(records);
    assertThat(columns(create(Sql.batch()), "k.typed." + topic))
        .startsWith(
            "first1 BIGINT", "last1 BIGINT", "first2 BIGINT", "last2 BIGINT", "_partition INT");
  }

  @Test
  void brokenAbortedAndOpenRecordsLeaveNoTrace() {
    String topic = topic("{'cut':", "text", "{'bad':'\\x'}", "\0\0\0\0\1{'framed':true}");
    KAFKA.send(List.of(LocalKafka.record(topic, 0, "tombstone", null)));
    try (KafkaProducer<byte[], byte[]> producer =
        KAFKA.newProducer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      for (String name : List.of("aborted", "open")) {
        producer.beginTransaction();
        producer.send(LocalKafka.record(topic, 0, null, "{\"" + name + "\":1}"));
        producer.flush();
        assertThat(columns(create(Sql.batch()), "k.typed." + topic))
            .startsWith("framed BOOLEAN", "_partition INT");
        producer.abortTransaction();
      }
    }
  }

  @Test
  void aTopicWithoutColumnsSaysWhatToDo() {
    Sql sql = create(Sql.batch());
    String[] namesAsData =
        IntStream.range(0, 2100).mapToObj(i -> "{'id" + i + "':1}").toArray(String[]::new);
    assertThat(sql.error("DESCRIBE k.typed." + topic(namesAsData))).contains("more than 2000");
    assertThat(sql.error("DESCRIBE k.typed." + topic()))
        .contains("it is empty", "database 'kafka'");
    assertThat(sql.error("SELECT * FROM k.typed." + topic("cat dog", "12")))
        .contains("not JSON", "CREATE TEMPORARY TABLE");
    assertThat(sql.error("DESCRIBE k.typed." + topic("\0\0\0\0\1\2")))
        .contains("'schema-registry.url'");
  }

  @Test
  void theSubjectsLatestSchemaGivesColumnsDefaultsAndAliases() {
    String topic = topic("\0\0\0\0\1\2\6pen");
    registry.add(
        topic + "-value",
        "{'type':'record','name':'R','fields':[{'name':'id','type':'int'},{'name':'name','type':'string'}]}");
    registry.add(
        topic + "-value",
        """
        {'type':'record','name':'R','doc':'it\\u0027s','fields':[{'name':'id','type':'long'},
         {'name':'title','type':'string','aliases':['name']},
         {'name':'state','type':{'type':'enum','name':'S','symbols':['NEW','PAID']},'default':'NEW'},
         {'name':'u','type':['null','int','string'],'default':null}]}""");
    Sql sql = create(Sql.batch(), "schema-registry.url", registry.url());
    assertThat(columns(sql, "k.typed." + topic))
        .startsWith(
            "id BIGINT",
            "title STRING",
            "state STRING",
            "u ROW<`int` INT, `string` STRING>",
            "_partition INT");
    sql.run("INSERT INTO k.typed.%s VALUES (2, 'ink', 'PAID', ROW(CAST(NULL AS INT), 'x'))", topic);
    sql.run(ddl(sql, "k.typed." + topic));
    assertThat(sql.lines("SELECT id, title, state, u FROM copied"))
        .containsExactly("1, pen, NEW, null", "2, ink, PAID, +I[null, x]");
    assertThat(registry.requests).noneMatch(request -> request.startsWith("POST"));
  }

  @Test
  void withoutSuchASubjectTheRecordsDecide() {
    registry.add("com.shop.Name", "'string'");
    String json = topic("\0\0\0\0\2{'a':1}");
    registry.add(json + "-value", "{}", Map.of("schemaType", "JSON"));
    Sql sql = create(Sql.batch(), "schema-registry.url", registry.url());
    assertThat(sql.lines("SELECT `value` FROM k.typed." + topic("\0\0\0\0\1\2x")))
        .containsExactly("x");
    assertThat(columns(sql, "k.typed." + json)).startsWith("a BIGINT");
    assertThat(
            sql.error(
                "INSERT INTO k.typed."
                    + json
                    + " /*+ OPTIONS('sink.parallelism' = '1') */ VALUES (2)"))
        .contains("a schema registry's frame");
    assertThat(sql.error("DESCRIBE k.typed." + topic("\0\0\0\0\7\2")))
        .contains("schema id 7 is unknown");
    registry.goDown();
    assertThat(sql.error("DESCRIBE k.typed." + topic("{'a':1}")))
        .contains(registry.url() + " is unreachable");
  }
}
