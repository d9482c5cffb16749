package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.GatewaySession;
import io.sluice.testing.Manual;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundle in the lib folder of a real Flink distribution. */
@EnabledIfEnvironmentVariable(named = "FLINK_HOME", matches = ".+")
class ClusterIT {
  private static final Path ROOT = Manual.ROOT;
  private static final String VERSION = System.getProperty("sluice.version");
  private static final Path BUNDLE = jarIn("docs/deployment.md", "start-cluster.sh");
  private static final Path STOCK = BUNDLE.resolveSibling("flink-sql-connector-kafka.jar");
  private static final List<String> WORD_COUNT =
      List.of(Manual.shell("docs/deployment.md", "WordCount").split("\\s+"));
  private static final String EXAMPLE_CLASS = WORD_COUNT.get(WORD_COUNT.indexOf("-c") + 1);
  private static final Path EXAMPLES = ROOT.resolve(WORD_COUNT.get(WORD_COUNT.indexOf("-c") + 2));

  private static final Path QUERY = jarIn("docs/streaming-queries.md", "flink run");

  private final LocalKafka kafka = LocalKafka.shared();
  private final String owners = kafka.newTopic("owners", 2);
  @TempDir Path folder;

  @ParameterizedTest(name = "beside the stock connector: {0}")
  @ValueSource(booleans = {false, true})
  void servesTheClientTheGatewayAndAnUploadedJob(boolean besideStock) throws Exception {
    try (FlinkCluster cluster = new FlinkCluster(folder)) {
      cluster.start(besideStock ? List.of(BUNDLE, STOCK) : List.of(BUNDLE));

      useTheClient(cluster);
      useTheGateway(cluster.newGatewaySession(), besideStock ? "kafka" : "kafka-table");
      countWords(cluster);
      if (!besideStock) {
        runAStreamingQuery(cluster);
        hearOfDroppedRows(cluster);
      }
    }
  }

  /** The jar that an example of the manual names, with this version for its star. */
  private static Path jarIn(String page, String command) {
    String jar =
        Stream.of(Manual.shell(page, command).split("\\s+"))
            .filter(word -> word.endsWith(".jar"))
            .findFirst()
            .orElseThrow();
    return ROOT.resolve(jar.replace("*", VERSION));
  }

  private void useTheClient(FlinkCluster cluster) throws Exception {
    Path data = writePets();
    String init =
        Files.readString(Path.of("target/classes/init.sql"))
            .replace("127.0.0.1:9092", kafka.bootstrapServers())
            .replace("/var/lib/sluice/data", data.toString());

    String output =
        cluster.sqlClient(
            init,
            """
            SET 'execution.runtime-mode' = 'batch';
            SET 'table.dml-sync' = 'true';
            %s;
            INSERT INTO owners VALUES ('Ann', 'hen');
            SELECT o.name || ':' || CAST(legs AS STRING)
            FROM typed.%s o JOIN files.csv.pets p ON o.pet = p.name;
            CREATE CATALOG quoted WITH (
              'type' = 'kafka', 'properties.bootstrap.servers' = '%s',
              'stream' = 'false', 'properties.max.poll.records' = '7');
            """
                .formatted(
                    ownersTable("kafka-table", "'properties.compression.type' = 'zstd'"),
                    owners,
                    kafka.bootstrapServers()));

    assertThat(output).contains(" Ann:2 |").doesNotContain("ERROR");
  }

  /** These files need libraries that the bundle expects the distribution to have. */
  private Path writePets() throws Exception {
    Path pets = Files.createDirectories(folder.resolve("data/pets"));
    Files.writeString(pets.resolve("wide.csv"), "name,legs\nhen,2\n", UTF_16);
    Map<String, String> codecs = Map.of("gz", "gz", "bz2", "bzip2", "zst", "zstd");
    for (Map.Entry<String, String> codec : codecs.entrySet()) {
      try (OutputStream file = Files.newOutputStream(pets.resolve("a.csv." + codec.getKey()));
          OutputStream out =
              new CompressorStreamFactory().createCompressorOutputStream(codec.getValue(), file)) {
        out.write(("name,legs\n" + codec.getKey() + ",4\n").getBytes(UTF_8));
      }
    }
    return pets.getParent();
  }

  /** Its catalogs are those that the client stored, with values that the store quotes. */
  private void useTheGateway(GatewaySession session, String connector) throws Exception {
    session.rows(
        ownersTable(
            connector,
            "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'"));

    assertThat(
            session.rows(
                """
                SELECT pet FROM owners UNION ALL SELECT name FROM quoted.typed.%s
                UNION ALL SELECT name FROM files.csv.pets WHERE legs = 4"""
                    .formatted(owners)))
        .containsExactlyInAnyOrder("[\"hen\"]", "[\"Ann\"]", "[\"gz\"]", "[\"bz2\"]", "[\"zst\"]");
  }

  private void countWords(FlinkCluster cluster) throws Exception {
    String uploaded = cluster.rest().upload("/jars/upload", EXAMPLES).get("filename").asText();
    String jar = Path.of(uploaded).getFileName().toString();
    String animals = kafka.newTopic("animals", 2);
    kafka.send(animals, "cat dog", "dog owl dog");

    String snapshot = kafka.newTopic("snapshot", 1);
    String job = submit(cluster, jar, animals, "snapshot", snapshot);
    cluster.await(() -> isHealthyAnd(cluster, job, "FINISHED"));
    assertThat(totals(snapshot)).isEqualTo(Map.of("cat", 1, "dog", 3, "owl", 1));

    String stream = kafka.newTopic("stream", 1);
    String endless = submit(cluster, jar, animals, "stream", stream);
    cluster.await(
        () -> isHealthyAnd(cluster, endless, "RUNNING") && totals(stream).equals(totals(snapshot)));
    kafka.send(animals, "owl yak");
    cluster.await(() -> totals(stream).equals(Map.of("cat", 1, "dog", 3, "owl", 2, "yak", 1)));
  }

  private void runAStreamingQuery(FlinkCluster cluster) throws Exception {
    Path counts = folder.resolve("counts");
    cluster.flinkRun(
        QUERY,
        "--kafka=" + kafka.bootstrapServers(),
        "-e",
        "SELECT pet, COUNT(*) AS n FROM typed." + owners + " GROUP BY pet",
        "--sink=json",
        "--path=" + counts,
        "--output-mode=complete",
        "--trigger=once",
        "--checkpoint-location=" + folder.resolve("state"));
    assertThat(counts.resolve("result.json")).hasContent("{\"pet\":\"hen\",\"n\":1}");
  }

  private void hearOfDroppedRows(FlinkCluster cluster) throws Exception {
    String events = kafka.newTopic("events", 1);
    kafka.send(events, "{\"s\":1}", "{\"s\":100}", "{\"s\":2}", "{\"s\":3}", "{broken");
    String query =
        """
        CREATE TEMPORARY TABLE events (s INT, t AS TO_TIMESTAMP_LTZ(s * 1000, 3), WATERMARK FOR t AS t)
        WITH ('connector' = 'kafka-table', 'topic' = '%s', 'format' = 'json', 'properties.bootstrap.servers' = '%s',
          'scan.on-error' = 'skip', 'scan.watermark.emit.strategy' = 'on-event');
        SELECT COUNT(*) FROM TUMBLE(TABLE events, DESCRIPTOR(t), INTERVAL '10' SECOND) GROUP BY window_start, window_end"""
            .formatted(events, kafka.bootstrapServers());

    assertThat(
            cluster.flinkRun(
                QUERY,
                "-e",
                query,
                "--trigger=once",
                "--checkpoint-location=" + folder.resolve("late")))
        .contains("Dropped 2 rows as late.", "Skipped 1 record as bad.");
  }

  private String submit(FlinkCluster cluster, String jar, String topic, String mode, String output)
      throws Exception {
    Map<String, Object> job =
        Map.of(
            "entryClass",
            EXAMPLE_CLASS,
            "programArgsList",
            List.of(kafka.bootstrapServers(), topic, mode, output));
    return cluster.rest().send("POST", "/jars/" + jar + "/run", job).get("jobid").asText();
  }

  private static boolean isHealthyAnd(FlinkCluster cluster, String job, String state)
      throws Exception {
    JsonNode failures = cluster.rest().get("/jobs/" + job + "/exceptions");
    assertThat(failures.at("/exceptionHistory/entries")).isEmpty();
    return cluster.rest().get("/jobs/" + job + "/status").get("status").asText().equals(state);
  }

  private Map<String, Integer> totals(String topic) throws Exception {
    Map<String, Integer> totals = new HashMap<>();
    for (String value : kafka.values(topic)) {
      JsonNode row = new ObjectMapper().readTree(value);
      totals.put(row.get("word").asText(), row.get("total").asInt());
    }
    return totals;
  }

  private String ownersTable(String connector, String options) {
    return """
        CREATE TEMPORARY TABLE owners (name STRING, pet STRING) WITH (
          'connector' = '%s', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'format' = 'json', %s)"""
        .formatted(connector, owners, kafka.bootstrapServers(), options);
  }
}
