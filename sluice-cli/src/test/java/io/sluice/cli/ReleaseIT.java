package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.localkafka.Ports;
import io.sluice.testing.ChildProcess;
import io.sluice.testing.GatewaySession;
import io.sluice.testing.Manual;
import io.sluice.testing.RestApi;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/sluice from the release archive, unpacked outside the checkout. */
class ReleaseIT {
  private static final String JOIN =
      "SELECT o.name, p.legs FROM kafka.typed.owners o JOIN files.csv.pets p ON o.pet = p.name";

  @TempDir static Path home;
  private static Path install;
  @TempDir Path temp;

  @BeforeAll
  static void unpack() throws Exception {
    install = Files.createDirectory(home.resolve("my tools"));
    ProcessBuilder tar =
        new ProcessBuilder(
            "tar", "xzf", System.getProperty("sluice.release"), "--strip-components=1");
    try (ChildProcess unpacking = new ChildProcess(tar.directory(install.toFile()))) {
      unpacking.awaitExit(0);
    }
    Files.createSymbolicLink(home.resolve("link"), install.resolve("bin/sluice"));
    Files.createDirectory(home.resolve("data"));
    Files.writeString(home.resolve("data/pets.csv"), "name,legs\ncat,4\nhen,2\n");
    Files.writeString(home.resolve("data/shops.csv"), "id,town\n1,Köln\n");
    LocalKafka.shared().createTopic("orders", 1, Map.of());
    LocalKafka.shared()
        .send("orders", "{\"shop_id\":1,\"total\":5}", "{\"shop_id\":1,\"total\":7}");
    LocalKafka.shared().createTopic("owners", 1, Map.of());
    LocalKafka.shared().send("owners", "{\"name\":\"Zoë\",\"pet\":\"hen\"}");
  }

  @Test
  void theNoticeListsJustTheJarsAndLicencesThatAreThere() throws IOException {
    String notice = Files.readString(install.resolve("NOTICE"));
    Stream<String> listed =
        notice
            .lines()
            .filter(line -> line.matches(" {4}\\w.*"))
            .flatMap(line -> Stream.of(line.split(":")[0].strip().split(" ")));
    Stream<String> jars =
        Stream.of("lib", "lib/broker")
            .flatMap(ReleaseIT::names)
            .filter(name -> name.endsWith(".jar"));

    assertThat(listed)
        .hasSameElementsAs(jars.map(jar -> jar.replaceFirst("-\\d+\\.\\d.*", "")).toList());
    assertThat(
            Pattern.compile("licenses/(\\S+)").matcher(notice).results().map(file -> file.group(1)))
        .hasSameElementsAs(names("licenses").toList());
  }

  @Test
  void theDemoPrintsItsResultAndItsShellHasTheData() throws Exception {
    try (ChildProcess demo = sluice("demo", "--shell")) {
      demo.input("SELECT COUNT(*) AS orders FROM kafka.typed.orders;");
      demo.awaitOutput("Loading");
      List<ProcessHandle> broker = demo.handle().descendants().toList();

      String output = demo.awaitExit(0);

      assertThat(output.lines().filter("|   Kenya |       Toys |   72.00 |"::equals)).hasSize(2);
      assertThat(output).contains("|     12 |").doesNotContain("WARN", "SLF4J", "Exception");
      assertThat(broker).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void aSignalEndsTheDemoAndItsBroker() throws Exception {
    try (ChildProcess demo = sluice("demo")) {
      demo.awaitOutput("Loading");
      List<ProcessHandle> broker = demo.handle().descendants().toList();

      // The JVM treats this as it does Ctrl-C, which a build in the background may ignore.
      demo.handle().destroy();

      assertThat(demo.awaitExit(143)).doesNotContain("Error: ");
      assertThat(broker).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
    // Flink's client has a small file of its own here for the moment in which it submits a job.
    assertThat(temp).isDirectoryNotContaining("glob:**/sluice-*");
  }

  @Test
  void sqlQueriesBothCatalogsAndExitsWithOneAtTheFirstError() throws Exception {
    String readme = Manual.blocks("README.md", "sql").get(0).replace('\n', ' ');
    String script = readme + "\nSELECT * FROM missing;\nSELECT 'not reached'";
    try (ChildProcess sql = sluice("sql", kafkaFlag(), "--csv=data", "-e", script)) {
      assertThat(sql.awaitExit(1))
          .startsWith("Preparing for quicker starts (once)...\n+---")
          .contains(" Köln | ", " 12 |", "Error: The statement at line 2", "'missing' not found")
          .hasLineCount(8);
    }
    assertThat(temp).isEmptyDirectory();
    assertThat(install)
        .isDirectoryContaining(
            file -> file.toString().endsWith(".jsa") && file.toFile().length() > 0);
  }

  @Test
  void runLeavesItsResultAndNoTemporaryFile() throws Exception {
    try (ChildProcess run =
        sluice("run", "--csv=data", "-e", "SELECT name FROM pets", "--trigger=once")) {
      assertThat(run.awaitExit(0)).contains("| cat ", "| hen ", "Read 2 records");
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void theGatewayServesBothCatalogsAndReopensAStoredOne() throws Exception {
    int port = Ports.free();
    try (ChildProcess gateway =
        sluice("gateway", kafkaFlag(), "--csv=data", "--catalog-store=store", "--port=" + port)) {
      gateway.awaitOutput("http://127.0.0.1:" + port);
      GatewaySession first = new GatewaySession(new RestApi(port));

      assertThat(first.rows(JOIN)).containsExactly("[\"Zoë\",2]");
      runTheManualsRequests(port);

      first.rows("CREATE CATALOG mine WITH ('type' = 'csv', 'path' = 'data')");
      assertThat(new GatewaySession(new RestApi(port)).rows("SHOW TABLES FROM mine.csv"))
          .containsExactlyInAnyOrder("[\"pets\"]", "[\"shops\"]");

      assertThat(
              URI.create("http://127.0.0.1:" + port + "/v2/info")
                  .toURL()
                  .openConnection()
                  .getHeaderField("Access-Control-Allow-Origin"))
          .isEqualTo("none");

      assertThatThrownBy(
              () -> first.rows("CREATE CATALOG c WITH ('type' = 'csv', 'x' = 'hunter2')"))
          .hasMessageContaining("path");
      assertThat(home.resolve("sluice/sluice.log"))
          .content()
          .contains("'x'=")
          .doesNotContain("hunter2");

      gateway.handle().destroy();
      assertThat(gateway.awaitExit(143)).hasLineCount(1);
    }
    assertThat(temp).isEmptyDirectory();
  }

  private static Stream<String> names(String folder) {
    return Stream.of(install.resolve(folder).toFile().list());
  }

  private static void runTheManualsRequests(int port) throws Exception {
    // Where curl is too old for --json, or jq is missing, this gives 0 and no output.
    String script =
        "jq --version >/dev/null 2>&1 && curl --json x --version >/dev/null 2>&1 || exit 0\n"
            + Manual.shell("docs/command-line.md", "curl").replace(":8083", ":" + port);
    ProcessBuilder bash = new ProcessBuilder("bash", "-ec", script);
    bash.environment().put("no_proxy", "127.0.0.1");
    try (ChildProcess requests = new ChildProcess(bash)) {
      String reply = requests.awaitExit(0);
      assumingThat(!reply.isEmpty(), () -> assertThat(reply).contains("nextResultUri"));
    }
  }

  private static String kafkaFlag() {
    return "--kafka=" + LocalKafka.shared().bootstrapServers();
  }

  private ChildProcess sluice(String... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder(home.resolve("link").toString());
    command.command().addAll(List.of(arguments));
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "LC_ALL",
                "C",
                "XDG_STATE_HOME",
                home.toString(),
                "SLUICE_OPTS",
                "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temp));
    // The JVM announces these, in the output whose lines are counted.
    command.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    return new ChildProcess(command.directory(home.toFile()));
  }
}
