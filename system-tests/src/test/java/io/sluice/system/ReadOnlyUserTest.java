package io.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import io.sluice.testing.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A user who may read and describe one topic, and do nothing else. */
class ReadOnlyUserTest {
  private static final String LISTENER = "SASL_PLAINTEXT";

  private static LocalKafka kafka;

  @BeforeAll
  static void start() throws Exception {
    kafka =
        LocalKafka.builder()
            .listener(LISTENER, LISTENER)
            .setting("sasl.enabled.mechanisms", "PLAIN")
            .setting(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_reader=\"pass\";")
            .setting(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .setting("super.users", "User:ANONYMOUS")
            .start();
    ResourcePattern orders = new ResourcePattern(ResourceType.TOPIC, "orders", PatternType.LITERAL);
    kafka
        .admin()
        .createAcls(
            Stream.of(AclOperation.READ, AclOperation.DESCRIBE)
                .map(
                    right ->
                        new AccessControlEntry("User:reader", "*", right, AclPermissionType.ALLOW))
                .map(entry -> new AclBinding(orders, entry))
                .toList())
        .all()
        .get();
    kafka.createTopic("orders", 2, Map.of("message.timestamp.type", "LogAppendTime"));
    kafka.createTopic("salaries", 1, Map.of());
    kafka.send("orders", "{\"id\":1}", "{\"id\":2}");
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @Test
  void queriesTheTopicThroughTheCatalog() {
    Sql sql = catalog(Sql.batch());

    assertThat(sql.lines("SHOW TABLES IN c.typed")).containsExactly("orders");
    for (String rest :
        List.of(
            "WHERE _timestamp > CURRENT_TIMESTAMP - INTERVAL '1' HOUR",
            "WHERE _timestamp < TIMESTAMP '2999-01-01 00:00:00'",
            "/*+ OPTIONS('scan.startup.mode' = 'timestamp', 'scan.startup.timestamp-millis' = '1') */")) {
      assertThat(sql.lines("SELECT id FROM c.typed.orders " + rest)).containsExactly("1", "2");
    }
    assertThat(sql.lines("SELECT COUNT(*) FROM c.kafka.orders")).containsExactly("2");
    assertThat(sql.lines("SELECT topic FROM c.`cluster`.`partitions`"))
        .containsExactly("orders", "orders");
    assertThat(sql.lines("SELECT * FROM c.`cluster`.consumer_groups")).isEmpty();
  }

  @Test
  void streamsIt() throws Exception {
    Sql sql = catalog(Sql.streaming());
    String query = "SELECT id FROM c.typed.orders /*+ OPTIONS('stream' = 'true') */";
    assertThat(sql.firstLines(query, 2)).containsExactly("1", "2");

    var once =
        StreamingQuery.of(sql.tables().sqlQuery(query))
            .trigger(Trigger.ONCE)
            .console(table -> {})
            .start();
    once.awaitTermination();
    assertThat(once.progress().recordsRead()).isEqualTo(2);
  }

  @Test
  void isToldWhatIsRefused() {
    Sql sql = catalog(Sql.batch());

    assertThat(sql.error("INSERT INTO c.typed.orders VALUES (3)")).containsIgnoringCase("authoriz");
    assertThat(kafka.values("orders")).hasSize(2);
  }

  private static Sql catalog(Sql sql) {
    return sql.run(
        """
        CREATE CATALOG c WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s',
          'user' = 'reader', 'password' = 'pass')""",
        kafka.bootstrapServers(LISTENER));
  }
}
