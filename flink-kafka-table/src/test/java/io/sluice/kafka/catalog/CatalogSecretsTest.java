package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Catalogs.create;
import static io.sluice.kafka.catalog.Catalogs.ddl;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.PlanReference;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a broker and a registry that both ask for a login. */
class CatalogSecretsTest {
  private static final String SECRET = "s3cret";
  private static final String ODD_PASSWORD = SECRET + "\" admin=\"\\ ';";
  private static final String MODULES = "org.apache.kafka.common.security.";

  @AutoClose private static final StandInRegistry REGISTRY = new StandInRegistry();

  @AutoClose
  private static final LocalKafka KAFKA =
      LocalKafka.builder()
          .listener("LOGIN", "SASL_PLAINTEXT")
          .setting("listener.name.login.sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256")
          .setting(
              "listener.name.login.plain.sasl.jaas.config",
              MODULES + "plain.PlainLoginModule required user_plain=\"" + SECRET + "\";")
          .setting(
              "listener.name.login.scram-sha-256.sasl.jaas.config",
              MODULES + "scram.ScramLoginModule required;")
          .start();

  @BeforeAll
  static void fill() throws Exception {
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
    KAFKA
        .admin()
        .alterUserScramCredentials(
            List.of(new UserScramCredentialUpsertion("scram", scram, ODD_PASSWORD)))
        .all()
        .get();
    for (String topic : List.of("numbers", "copies", "planned")) {
      KAFKA.createTopic(topic, 1, Map.of());
      REGISTRY.add(
          topic + "-value", "{'type':'record','name':'R','fields':[{'name':'n','type':'int'}]}");
    }
    KAFKA.send("numbers", "\0\0\0\0\1\2");
    REGISTRY.requireAuthorization("Bearer " + SECRET);
  }

  @Test
  void tablesUseTheSecretsAndNeverShowThem() throws Exception {
    Sql sql = catalog("plain", SECRET, "PLAIN");
    String insert = "INSERT INTO k.typed.copies SELECT n FROM k.typed.numbers";
    sql.run(insert);
    assertThat(sql.lines("SELECT n FROM k.typed.copies")).containsExactly("1");
    assertThat(sql.lines("SELECT COUNT(*) FROM k.`cluster`.`partitions`")).containsExactly("3");
    for (String table : List.of("k.kafka.numbers", "k.typed.numbers", "k.`cluster`.`partitions`")) {
      assertThat(ddl(sql, table)).contains("SASL_PLAINTEXT").doesNotContain(SECRET);
      assertThat(sql.lines("EXPLAIN JSON_EXECUTION_PLAN SELECT * FROM " + table).toString())
          .doesNotContain(SECRET);
    }
    assertThat(sql.tables().compilePlanSql(insert).asJsonString())
        .contains("numbers")
        .doesNotContain(SECRET);
  }

  @Test
  void aRestoredPlanReadsWithTheCatalogsSecrets() throws Exception {
    Sql sql = catalog("plain", SECRET, "PLAIN");
    sql.run(
        "CREATE TABLE target (n INT) WITH ('connector' = 'kafka-table', 'topic' = 'planned', 'format' = 'json', 'properties.bootstrap.servers' = '%s')",
        KAFKA.bootstrapServers());
    String plan =
        sql.tables()
            .compilePlanSql("INSERT INTO target SELECT n FROM k.typed.numbers")
            .asJsonString();
    sql.tables().executePlan(PlanReference.fromJsonString(plan)).await();
    assertThat(KAFKA.values("planned")).containsExactly("{\"n\":1}");
  }

  @Test
  void aPasswordStaysTextAndAWrongOneIsReportedAsThat() {
    assertThat(catalog("scram", ODD_PASSWORD, "SCRAM-SHA-256").lines("SHOW TABLES IN k.kafka"))
        .contains("numbers");
    assertThat(catalog("plain", SECRET + "-wrong", "PLAIN").error("DESCRIBE k.kafka.numbers"))
        .contains("Authentication failed")
        .doesNotContain(SECRET);
  }

  @Test
  void aPasswordFromAConfigProviderAlsoServesACopiedTable(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("kafka.properties"), "password=" + SECRET);
    Sql sql =
        create(
            Sql.batch(),
            "properties.bootstrap.servers",
            KAFKA.bootstrapServers("LOGIN"),
            "user",
            "plain",
            "password",
            "${file:" + file + ":password}",
            "properties.config.providers",
            "file",
            "properties.config.providers.file.class",
            "org.apache.kafka.common.config.provider.FileConfigProvider");
    String ddl = ddl(sql, "k.kafka.numbers");
    assertThat(ddl).doesNotContain(SECRET);
    assertThat(sql.run(ddl).lines("SELECT `offset` FROM copied")).containsExactly("0");
  }

  @Test
  void aHintThatNamesAnotherRegistryGetsNoCredentials() {
    try (StandInRegistry other = new StandInRegistry()) {
      other.requireAuthorization("Bearer " + SECRET);
      String query = "SELECT n FROM k.typed.numbers /*+ OPTIONS('avro-confluent.url' = '%s') */";
      assertThat(catalog("plain", SECRET, "PLAIN").error(query.formatted(other.url())))
          .contains("HTTP 401");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "properties.bootstrap.servers",
        "properties.security.protocol",
        "properties.sasl.login.callback.handler.class",
        "properties.ssl.truststore.location",
        "properties.interceptor.classes",
        "avro-confluent.url",
        "value.avro-confluent.schema-registry.url",
        "avro-confluent.properties.proxy.host"
      })
  void anyChangeOfTheRouteWithholdsThem(String option) {
    Connection connection =
        new Connection(
            Configuration.fromMap(
                Map.of(
                    "properties.bootstrap.servers",
                    "broker:1",
                    "user",
                    "u",
                    "password",
                    SECRET,
                    "properties.plugin.key",
                    SECRET,
                    "schema-registry.url",
                    "http://u:" + SECRET + "@registry")));
    Map<String, String> table = new HashMap<>(connection.brokerOptions());
    table.putAll(connection.registryOptions());
    table.put("properties.group.id", "harmless");
    assertThat(table.toString()).doesNotContain(SECRET);
    assertThat(connection.secretsFor(table, Map.of())).hasSize(3);
    String withheld = option.startsWith("properties.") ? "properties." : "avro-confluent.";
    assertThat(connection.secretsFor(table, Map.of(option, "other")).keySet())
        .isNotEmpty()
        .noneMatch(key -> key.startsWith(withheld));
    table.put(option, "other");
    assertThat(connection.secretsFor(table, Map.of()).keySet())
        .isNotEmpty()
        .noneMatch(key -> key.startsWith(withheld));
  }

  private static Sql catalog(String user, String password, String mechanism) {
    return create(
        Sql.streaming(),
        "properties.bootstrap.servers",
        KAFKA.bootstrapServers("LOGIN"),
        "user",
        user,
        "password",
        password,
        "properties.sasl.mechanism",
        mechanism,
        "schema-registry.url",
        REGISTRY.url(),
        "schema-registry.bearer-auth.token",
        SECRET);
  }
}
