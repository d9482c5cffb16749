package io.sluice.bundle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs SQL in child JVMs that have Flink, the bundle, and at most the stock connector. */
class BundleIT {
  private static final Path BUNDLE = Path.of(System.getProperty("sluice.bundle"));
  private static final List<String> CODECS = List.of("gzip", "snappy", "lz4", "zstd");
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final String PLUG_IN =
      "'properties.partitioner.class' = '" + UserPartitioner.class.getName() + "'";

  @AutoClose private static LocalKafka kafka;
  @TempDir Path temp;

  @BeforeAll
  static void fillATopicWithEachCodec() {
    kafka =
        LocalKafka.builder()
            .listener("LOGIN", "SASL_PLAINTEXT")
            .setting("sasl.enabled.mechanisms", "PLAIN")
            .setting("listener.name.login.plain.sasl.jaas.config", LOGIN + "user_ann=\"pw\";")
            .start();
    kafka.createTopic("codecs", 1, Map.of());
    for (String codec : CODECS) {
      try (var producer = kafka.newProducer(Map.of("compression.type", codec))) {
        producer.send(LocalKafka.record("codecs", 0, null, "{\"name\":\"" + codec + "\"}"));
      }
    }
  }

  @Test
  void worksAloneOnAPlainFlink() throws Exception {
    Path secrets = Files.writeString(temp.resolve("secrets"), "password=pw");
    Path prices = Files.writeString(temp.resolve("prices.csv"), "name,price\nzstd,2.5\n");
    String login =
        """
        'topic' = 'codecs', 'format' = 'json', 'properties.bootstrap.servers' = '%s',
        'properties.security.protocol' = 'SASL_PLAINTEXT', 'properties.sasl.mechanism' = 'PLAIN',
        'properties.sasl.jaas.config' = '%s username="ann" password="${file:%s:password}";',
        'properties.config.providers' = 'file', 'properties.config.providers.file.class' =
          'org.apache.kafka.common.config.provider.FileConfigProvider'"""
            .formatted(kafka.bootstrapServers("LOGIN"), LOGIN, secrets);
    String avro = topic(kafka.newTopic("avro", 1), "avro");

    String output =
        run(
            classPath("plain-flink") + File.pathSeparator + BUNDLE,
            table("guarded", "kafka-table", login),
            table("copy", "kafka-table", avro + ", 'properties.compression.type' = 'zstd'"),
            "CREATE TABLE prices (name STRING, price DOUBLE)"
                + " WITH ('connector' = 'csv-table', 'path' = '%s')".formatted(prices),
            "INSERT INTO copy SELECT * FROM guarded",
            "SELECT name, price FROM copy LEFT JOIN prices USING (name)",
            table("plugged", "kafka-table", avro + ", " + PLUG_IN),
            "INSERT INTO plugged VALUES ('x')");

    assertThat(output)
        .containsSubsequence("+I[zstd, 2.5]", "FAILED", "UserPartitioner")
        .contains("+I[gzip, null]", "+I[snappy, null]", "+I[lz4, null]", "flink-kafka-table")
        .containsOnlyOnce("FAILED");
  }

  @Test
  void worksAfterTheThinStockConnector() throws Exception {
    String output =
        runBesideStock(
            classPath("stock-thin") + File.pathSeparator + BUNDLE,
            table("plugged", "kafka-table", topic("codecs", "json") + ", " + PLUG_IN),
            "INSERT INTO plugged VALUES ('x')");

    assertThat(output).containsOnlyOnce("FAILED").contains("UserPartitioner", "flink-kafka-table");
  }

  @Test
  void worksBeforeTheShadedStockConnector() throws Exception {
    Path stock = BUNDLE.resolveSibling("flink-sql-connector-kafka.jar");

    assertThat(
            runBesideStock(
                String.join(File.pathSeparator, "" + BUNDLE, "" + stock, classPath("plain-flink"))))
        .doesNotContain("FAILED");
  }

  private String runBesideStock(String classPath, String... more) throws Exception {
    String json = topic("codecs", "json");
    String bounds =
        ", 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'";
    Stream<String> both =
        Stream.of(
            table("ours", "kafka-table", json),
            table("stock", "kafka", json + bounds),
            "SELECT 'ours', name FROM ours UNION ALL SELECT 'them', name FROM stock");

    String output = run(classPath, Stream.concat(both, Stream.of(more)).toArray(String[]::new));

    for (String codec : CODECS) {
      assertThat(output).contains("+I[ours, " + codec + "]", "+I[them, " + codec + "]");
    }
    return output;
  }

  private String run(String classPath, String... statements) throws Exception {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.io.tmpdir=" + temp,
            "-cp",
            BUNDLE.resolveSibling("test-classes") + File.pathSeparator + classPath,
            UserJob.class.getName());
    String script = Stream.of(statements).map(s -> s.replace('\n', ' ')).collect(joining("\n"));
    try (ChildProcess job = new ChildProcess(java)) {
      return job.input(script).awaitExit(0);
    }
  }

  private static String table(String name, String connector, String options) {
    return "CREATE TABLE `%s` (name STRING) WITH ('connector' = '%s', %s)"
        .formatted(name, connector, options);
  }

  private static String topic(String topic, String format) {
    return "'topic' = '%s', 'format' = '%s', 'properties.bootstrap.servers' = '%s'"
        .formatted(topic, format, kafka.bootstrapServers());
  }

  private static String classPath(String name) throws IOException {
    return Files.readString(BUNDLE.resolveSibling(name + ".classpath"));
  }
}
