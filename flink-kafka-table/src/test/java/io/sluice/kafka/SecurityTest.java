package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.localkafka.LocalKafka;
import io.sluice.localkafka.LocalKafkaBuilder;
import io.sluice.testing.Sql;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Logins and TLS on a real broker. After each test, no log line may hold a secret. */
class SecurityTest {
  /** Every password here has this in it. */
  private static final String SECRET = "hush9";

  private static final String PASSWORD = "right-" + SECRET;
  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule";
  private static final String OAUTH =
      "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub=\"alice\";";
  private static final String COPY = "INSERT INTO target SELECT * FROM source";

  @TempDir private static Path folder;
  private static LocalKafka kafka;

  private final StringWriter log = new StringWriter();
  private final LoggerContext logging = LoggerContext.getContext(false);

  @BeforeAll
  static void startBroker() throws Exception {
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    Collections.addAll(
        keytool, "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" "));
    Collections.addAll(keytool, "-keystore", keys(), "-storepass", PASSWORD);
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(new File(keys()), PASSWORD.toCharArray());
    String certificate = pem("CERTIFICATE", store.getCertificate("mykey").getEncoded());
    String key = pem("PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded());
    Files.writeString(folder.resolve("trust.pem"), certificate);
    Files.writeString(folder.resolve("key.pem"), key + certificate);
    Properties secrets = new Properties();
    secrets.putAll(Map.of("password", PASSWORD, "line", jaas(SCRAM, PASSWORD), "broken", PASSWORD));
    try (Writer file = Files.newBufferedWriter(folder.resolve("secrets"))) {
      secrets.store(file, null);
    }

    LocalKafkaBuilder broker =
        LocalKafka.builder()
            .listener("SSL", "SSL")
            .setting("ssl.client.auth", "required")
            .setting("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512,OAUTHBEARER");
    stores(PASSWORD).forEach(broker::setting);
    for (String listener : List.of("SASL_PLAINTEXT", "SASL_SSL")) {
      String prefix = "listener.name." + listener.toLowerCase(Locale.ROOT);
      broker
          .listener(listener, listener)
          .setting(
              prefix + ".plain.sasl.jaas.config",
              "%s required user_alice=\"%s\";".formatted(PLAIN, PASSWORD))
          .setting(prefix + ".oauthbearer.sasl.jaas.config", OAUTH)
          .setting(prefix + ".scram-sha-512.sasl.jaas.config", SCRAM + " required;");
    }
    kafka = broker.start();
    ScramCredentialInfo hash = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    kafka
        .admin()
        .alterUserScramCredentials(
            List.of(new UserScramCredentialUpsertion("alice", hash, PASSWORD)))
        .all()
        .get();
    // The broker learns of the user a moment after the controller, and before any later topic.
    kafka.newTopic("later", 1);
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  @BeforeEach
  void captureLogs() {
    Appender capture = WriterAppender.newBuilder().setName("capture").setTarget(log).build();
    capture.start();
    logging.getConfiguration().getRootLogger().removeAppender("Console");
    logging.getConfiguration().getRootLogger().addAppender(capture, null, null);
    Configurator.setRootLevel(Level.INFO);
    Configurator.setLevel("io.sluice", Level.DEBUG);
  }

  @AfterEach
  void noSecretWasLogged() {
    logging.reconfigure();
    assertThat(log.toString().lines().filter(line -> line.contains(SECRET))).isEmpty();
  }

  static Stream<Named<Map<String, String>>> logins() {
    return Stream.of(
        Named.of("PLAIN", plain(PASSWORD)),
        Named.of("SCRAM over TLS", scram(jaas(SCRAM, PASSWORD))),
        Named.of("a client certificate", tls(PASSWORD)),
        Named.of("PEM files", pemFiles()),
        Named.of("OAUTHBEARER", sasl("SASL_PLAINTEXT", "OAUTHBEARER", OAUTH)),
        Named.of("the whole line from a file", withFiles(scram(fromFile("line")))),
        Named.of("the password from a file", withFiles(plain(fromFile("password")))));
  }

  @ParameterizedTest
  @MethodSource("logins")
  void readsWritesAndSendsDeadLetters(Map<String, String> login) {
    String in = kafka.newTopic("in", 1);
    String out = kafka.newTopic("out", 1);
    kafka.send(in, "{\"id\":1}", "broken", "{\"id\":2}");
    Sql sql = Sql.batch();
    declare(
        sql,
        "source",
        in,
        login,
        "scan.on-error",
        "dead-letter",
        "scan.dead-letter.topic",
        in + "_dead");
    declare(
        sql,
        "target",
        out,
        login,
        "sink.delivery-guarantee",
        "exactly-once",
        "sink.transactional-id-prefix",
        out);

    sql.run(COPY);

    assertThat(kafka.values(out)).containsExactly("{\"id\":1}", "{\"id\":2}");
    assertThat(kafka.values(in + "_dead")).containsExactly("broken");
    assertThat(sql.tables().explainSql(COPY, ExplainDetail.JSON_EXECUTION_PLAN))
        .doesNotContain(SECRET);
    assertThat(log.toString()).contains("ProducerConfig values", "BROKEN_RECORD");
  }

  static Stream<Arguments> wrongLogins() {
    String wrong = "wrong-" + SECRET;
    return Stream.of(
        refused("a wrong PLAIN password", plain(wrong), "Invalid username or password"),
        refused("a wrong SCRAM password", scram(jaas(SCRAM, wrong)), "invalid credentials"),
        refused("a wrong password of a key store", tls(wrong), "password was incorrect"),
        refused("a stray quote", plain("a\" " + wrong), "properties.sasl.jaas.config"),
        refused(
            "a file without a JAAS line",
            withFiles(scram(fromFile("broken"))),
            "properties.sasl.jaas.config"));
  }

  /** The time-outs are far longer than the test's own, so no refusal may wait for one. */
  @ParameterizedTest
  @MethodSource("wrongLogins")
  @Timeout(120)
  void aWrongLoginFailsAtOnceAndShowsNoSecret(Map<String, String> login, String complaint) {
    Sql sql = Sql.batch();
    declare(
        sql,
        "t",
        "any",
        login,
        "properties.default.api.timeout.ms",
        "600000",
        "properties.max.block.ms",
        "600000");

    assertThat(failureOf(() -> sql.rows("SELECT * FROM t")))
        .contains(complaint)
        .doesNotContain(SECRET);
    assertThat(failureOf(() -> sql.run("INSERT INTO t VALUES (1)")))
        .contains(complaint)
        .doesNotContain(SECRET);
  }

  @Test
  void aCatalogWithATrustStoreLogsInOverTls() {
    String topic = kafka.newTopic("listed", 1);
    kafka.send(topic, "{\"id\":1}");
    Sql sql =
        Sql.batch()
            .run(
                "CREATE CATALOG k WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s', 'user' = 'alice', 'password' = '%s', 'properties.ssl.truststore.location' = '%s', 'properties.ssl.truststore.password' = '%2$s')",
                kafka.bootstrapServers("SASL_SSL"), PASSWORD, keys());

    assertThat(sql.lines("SELECT id FROM k.typed." + topic)).containsExactly("1");
    assertThat(sql.lines("SHOW CREATE TABLE k.typed." + topic).get(0))
        .contains("SASL_SSL")
        .doesNotContain(SECRET);
  }

  @Test
  void aMisspeltOptionDoesNotEchoThePasswords() {
    Sql sql = Sql.batch();
    declare(sql, "t", "any", scram(jaas(SCRAM, PASSWORD)), "scan.startup.mod", "earliest-offset");

    assertThat(failureOf(() -> sql.rows("SELECT * FROM t")))
        .contains("scan.startup.mod")
        .doesNotContain(SECRET);
  }

  @Test
  void aProvidersSecretIsInNeitherThePlanNorTheJobGraph() throws IOException {
    assertThat(plans(plain(PASSWORD))).allMatch(plan -> plan.contains(SECRET));
    assertThat(plans(withFiles(plain(fromFile("password")))))
        .noneMatch(plan -> plan.contains(SECRET));
    assertThat(plans(withFiles(sasl("SASL_PLAINTEXT", "SCRAM-SHA-512", fromFile("line")))))
        .noneMatch(plan -> plan.contains(SECRET));
  }

  @Test
  void oneJobJoinsTwoClustersAndWritesToBoth() throws Exception {
    LocalKafka open = LocalKafka.shared();
    String topic = open.newTopic("both", 1);
    String out = open.newTopic("both", 1);
    kafka.createTopic(topic, 1, Map.of());
    kafka.createTopic(out, 1, Map.of());
    open.send(topic, "{\"id\":1}", "{\"id\":2}");
    kafka.send(topic, "{\"id\":2}", "{\"id\":3}");
    Map<String, String> noLogin = Map.of("bootstrap.servers", open.bootstrapServers());
    Sql sql = Sql.batch();
    declare(sql, "a", topic, noLogin);
    declare(sql, "b", topic, plain(PASSWORD));
    declare(sql, "a_out", out, noLogin);
    declare(sql, "b_out", out, scram(jaas(SCRAM, PASSWORD)));

    sql.run(
        """
        EXECUTE STATEMENT SET BEGIN
          INSERT INTO a_out SELECT a.id FROM a JOIN b ON a.id = b.id;
          INSERT INTO b_out SELECT id FROM a WHERE id = 1;
        END""");

    assertThat(open.values(out)).containsExactly("{\"id\":2}");
    assertThat(kafka.values(out)).containsExactly("{\"id\":1}");
  }

  /** The compiled plan, and the bytes that go to a cluster. */
  private static List<String> plans(Map<String, String> login) throws IOException {
    Sql sql = Sql.streaming("execution.checkpointing.interval", "1 s");
    declare(sql, "source", "in", login);
    declare(
        sql,
        "target",
        "out",
        login,
        "sink.delivery-guarantee",
        "exactly-once",
        "sink.transactional-id-prefix",
        "p");
    StreamStatementSet job = sql.tables().createStatementSet().addInsertSql(COPY);
    String compiled = job.compilePlan().asJsonString();
    job.attachAsDataStream();
    byte[] graph = InstantiationUtil.serializeObject(sql.streams().getStreamGraph().getJobGraph());
    return List.of(compiled, new String(graph, ISO_8859_1));
  }

  /** As a user sees it: with every cause, and with Flink's echo of the table's options. */
  private static String failureOf(Runnable statement) {
    return ExceptionUtils.stringifyException(requireNonNull(catchThrowable(statement::run)));
  }

  private static void declare(
      Sql sql, String table, String topic, Map<String, String> login, String... more) {
    StringJoiner options = new StringJoiner(", ");
    login.forEach((key, value) -> options.add("'properties.%s' = '%s'".formatted(key, value)));
    for (int i = 0; i < more.length; i += 2) {
      options.add("'%s' = '%s'".formatted(more[i], more[i + 1]));
    }
    sql.run(
        "CREATE TABLE %s (id INT) WITH ('connector' = 'kafka-table', 'format' = 'json', 'topic' = '%s', %s)",
        table, topic, options);
  }

  private static Arguments refused(String name, Map<String, String> login, String complaint) {
    return Arguments.of(Named.of(name, login), complaint);
  }

  /** The line as Kafka's documentation has it. */
  private static String jaas(String module, String password) {
    return "%s required\n    username=\"alice\"\n    password=\"%s\";".formatted(module, password);
  }

  private static Map<String, String> plain(String password) {
    return sasl("SASL_PLAINTEXT", "PLAIN", jaas(PLAIN, password));
  }

  private static Map<String, String> scram(String line) {
    Map<String, String> login = sasl("SASL_SSL", "SCRAM-SHA-512", line);
    login.putAll(Map.of("ssl.truststore.location", keys(), "ssl.truststore.password", PASSWORD));
    return login;
  }

  private static Map<String, String> tls(String password) {
    Map<String, String> login = listener("SSL");
    login.putAll(stores(password));
    return login;
  }

  private static Map<String, String> pemFiles() {
    Map<String, String> login = listener("SSL");
    login.putAll(
        Map.of(
            "ssl.keystore.type",
            "PEM",
            "ssl.keystore.location",
            folder.resolve("key.pem").toString(),
            "ssl.truststore.type",
            "PEM",
            "ssl.truststore.location",
            folder.resolve("trust.pem").toString()));
    return login;
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN "
        + label
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(bytes)
        + "\n-----END "
        + label
        + "-----\n";
  }

  private static Map<String, String> sasl(String protocol, String mechanism, String line) {
    Map<String, String> login = listener(protocol);
    login.putAll(Map.of("sasl.mechanism", mechanism, "sasl.jaas.config", line));
    return login;
  }

  private static Map<String, String> listener(String protocol) {
    return new HashMap<>(
        Map.of(
            "bootstrap.servers", kafka.bootstrapServers(protocol), "security.protocol", protocol));
  }

  private static Map<String, String> withFiles(Map<String, String> login) {
    login.put("config.providers", "file");
    login.put(
        "config.providers.file.class",
        "org.apache.kafka.common.config.provider.FileConfigProvider");
    return login;
  }

  private static String fromFile(String key) {
    return "${file:" + folder.resolve("secrets") + ":" + key + "}";
  }

  /** One self-signed certificate serves the broker and the clients, and both trust it. */
  private static Map<String, String> stores(String password) {
    return Map.of(
        "ssl.keystore.location",
        keys(),
        "ssl.keystore.password",
        password,
        "ssl.truststore.location",
        keys(),
        "ssl.truststore.password",
        password);
  }

  private static String keys() {
    return folder.resolve("keys.p12").toString();
  }
}
