package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Catalogs.columns;
import static io.sluice.kafka.catalog.Catalogs.create;
import static io.sluice.kafka.catalog.Catalogs.topic;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

/** Whoever does what an error of the catalog says has a statement that works. */
class CatalogAdviceTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  private final Sql sql = create(Sql.batch()).run("USE CATALOG k");

  @Test
  void jsonThatWasEncodedTwice() {
    String topic = topic("'{\\'name\\': \\'p\\\\u00e9n\\'}'");
    String field = "JSON_VALUE(JSON_UNQUOTE(DECODE(`value`, 'UTF-8')), '$.name')";

    assertThat(sql.error("DESCRIBE typed." + topic))
        .contains("encoded twice", field, "A record begins: \"{\\\"name\\\": ");
    assertThat(sql.lines("SELECT " + field + " FROM kafka." + topic)).containsExactly("pén");
  }

  @Test
  void anotherFormat() {
    String topic = topic("pen,5");

    assertThat(sql.error("DESCRIBE typed." + topic))
        .contains("another format, name it in CREATE TEMPORARY TABLE", "A record begins: pen,5");
    declare(topic, "item STRING, n INT", "'format' = 'csv'");
    assertThat(sql.lines("SELECT * FROM own")).containsExactly("pen, 5");
  }

  @Test
  void anEmptyTopic() {
    String topic = topic();

    assertThat(sql.error("DESCRIBE typed." + topic)).contains("Send it a record first, or declare");
    declare(topic, "n INT", "'format' = 'json'").run("INSERT INTO own VALUES 1");
    assertThat(columns(sql, "typed." + topic)).startsWith("n BIGINT");
  }

  @Test
  void tooManyFields() {
    String topic =
        topic(
            IntStream.range(0, 2100)
                .mapToObj(i -> "'f" + i + "':" + i)
                .collect(Collectors.joining(",", "{", "}")));

    assertThat(sql.error("DESCRIBE typed." + topic)).contains("declare the columns that you need");
    declare(topic, "f2099 INT", "'format' = 'json'");
    assertThat(sql.lines("SELECT * FROM own")).containsExactly("2099");
  }

  @Test
  void recordsFromARegistry() {
    String table = "k.typed." + topic("\0\0\0\0\1\2x");

    assertThat(sql.error("DESCRIBE " + table))
        .contains(
            "option 'schema-registry.url'", "A record begins: \\x00\\x00\\x00\\x00\\x01\\x02x");
    try (StandInRegistry registry = new StandInRegistry()) {
      registry.add("name", "'string'");
      registry.requireAuthorization("Bearer t");
      sql.run("ALTER CATALOG k SET ('schema-registry.url' = '%s')", registry.url());
      assertThat(sql.error("DESCRIBE " + table)).contains("'schema-registry.bearer-auth.token'");
      sql.run("ALTER CATALOG k SET ('schema-registry.bearer-auth.token' = 't')");
      assertThat(sql.lines("SELECT `value` FROM " + table)).containsExactly("x");
    }
  }

  @Test
  void aSchemaOfTooManyFields() {
    String fields =
        IntStream.rangeClosed(0, 10_000)
            .mapToObj(i -> "{'name':'f" + i + "','type':'int'}")
            .collect(Collectors.joining(","));
    String topic = topic("\0\0\0\0\1" + "\2".repeat(10_001));
    try (StandInRegistry registry = new StandInRegistry()) {
      registry.add(topic + "-value", "{'type':'record','name':'R','fields':[" + fields + "]}");
      sql.run("ALTER CATALOG k SET ('schema-registry.url' = '%s')", registry.url());

      assertThat(sql.error("DESCRIBE typed." + topic)).contains("a table with those that you need");
      declare(
          topic,
          "f10000 INT",
          "'format' = 'avro-confluent', 'avro-confluent.url' = '" + registry.url() + "'");
      assertThat(sql.lines("SELECT * FROM own")).containsExactly("1");
    }
  }

  @Test
  void aCopyOfAClusterTableWithOtherColumns() {
    String ddl = Catalogs.ddl(sql, "`cluster`.consumer_groups");
    sql.run(ddl.replace("`lag`", "`behind`")).run(ddl.replace("copied", "mended"));

    assertThat(sql.error("EXPLAIN SELECT * FROM copied")).contains("must be among", "lag");
    assertThat(sql.explain("SELECT * FROM mended")).contains("lag");
  }

  @Test
  void aLoginThatIsHalfGiven() {
    String catalog =
        "CREATE CATALOG secured WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s', 'user' = 'u'%s)";
    String brokers = KAFKA.bootstrapServers();

    assertThat(sql.error(catalog.formatted(brokers, "")))
        .contains("'user' and 'password' together");
    sql.run(catalog, brokers, ", 'password' = 'p'");
    assertThat(sql.lines("SHOW CATALOGS")).contains("secured");
  }

  @Test
  void anInsertAmongFramedRecords() {
    String topic = topic("\0\0\0\0\1{'n':1}");

    assertThat(sql.error("INSERT INTO typed." + topic + " VALUES 2"))
        .contains("a table of your own");
    sql.run("CREATE TEMPORARY TABLE own LIKE typed." + topic).run("INSERT INTO own VALUES 2");
    assertThat(KAFKA.values(topic)).endsWith("{\"n\":2}");
  }

  @Test
  void aBadValueInATypedTable() {
    String table = "typed." + topic("{'n':1}", "{'n':");

    assertThat(sql.error("SELECT n FROM " + table)).contains("set 'scan.on-error'");
    assertThat(sql.lines("SELECT n FROM " + table + " /*+ OPTIONS('scan.on-error' = 'skip') */"))
        .containsExactly("1");
  }

  @Test
  void aChangeToTheCatalog() {
    String topic = topic("{'n':1}");
    String function = "FUNCTION f AS '" + One.class.getName() + "'";

    assertThat(sql.error("ALTER TABLE typed." + topic + " ADD m INT"))
        .contains("CREATE TEMPORARY TABLE ... LIKE");
    sql.run("CREATE TEMPORARY TABLE own (m INT) LIKE typed." + topic);
    assertThat(sql.error("CREATE " + function)).contains("TEMPORARY FUNCTION");
    sql.run("CREATE TEMPORARY " + function);
    assertThat(sql.error("CREATE VIEW v AS SELECT n, m, f() FROM own")).contains("TEMPORARY VIEW");
    sql.run("CREATE TEMPORARY VIEW v AS SELECT n, m, f() FROM own");
    assertThat(sql.lines("SELECT * FROM v")).containsExactly("1, null, 1");
    assertThat(sql.error("CREATE DATABASE d")).contains("Use another catalog");
    sql.run("CREATE DATABASE default_catalog.d");
    assertThat(sql.error("DROP TABLE " + topic)).contains("'topics.exclude'");
    sql.run("ALTER CATALOG k SET ('topics.exclude' = '%s')", topic);
    assertThat(sql.lines("SHOW TABLES IN typed")).doesNotContain(topic);
  }

  private Sql declare(String topic, String columns, String format) {
    return sql.run(
        "CREATE TEMPORARY TABLE own (%s) WITH ('connector' = 'kafka-table', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', %s)",
        columns, topic, KAFKA.bootstrapServers(), format);
  }

  public static final class One extends ScalarFunction {
    public int eval() {
      return 1;
    }
  }
}
