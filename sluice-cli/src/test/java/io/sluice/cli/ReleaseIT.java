package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.localkafka.Ports;
import io.sluice.testing.ChildProcess;
import io.sluice.testing.ListeningPorts;
import io.sluice.testing.Manual;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.table.client.SqlClient;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.DescribeClusterRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;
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
      demo.awaitOutput("QUIT;");
      List<ProcessHandle> broker = demo.handle().descendants().toList();
      assertThat(ListeningPorts.of(demo.handle())).isEmpty();
      assertThat(ListeningPorts.of(broker.get(0))).hasSize(2).allMatch(ReleaseIT::wantsLogin);
      Properties login = Utils.loadProps(find("login is in (.*)\\.", demo.output()));
      login.put("bootstrap.servers", find("broker is at (\\S+),", demo.output()));
      try (Admin admin = Admin.create(login)) {
        assertThat(admin.listTopics().names().get()).contains("orders");
      }
      demo.input("SELECT COUNT(*) AS orders FROM kafka.typed.orders;");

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
  void sqlListensOnNoPortAndTellsOfBadRecordsUpToItsLastMoment() throws Exception {
    String topic = LocalKafka.shared().newTopic("mixed", 1);
    LocalKafka.shared().send(topic, "{\"a\":1}", "{broken", "{\"a\":22}");
    String endless =
        "SELECT a FROM typed.%s /*+ OPTIONS('stream' = 'true', 'scan.on-error' = 'skip') */"
            .formatted(topic);
    ProcessBuilder command = command("sql", kafkaFlag(), "-e", endless);
    command.environment().put("SLUICE_CLASS_ARCHIVE", "off");
    try (ChildProcess sql = new ChildProcess(command)) {
      sql.awaitOutput(" 22 |");
      assertThat(ListeningPorts.of(sql.handle())).isEmpty();

      sql.handle().destroy();
      assertThat(sql.awaitExit(143)).contains("Skipped 1 record as bad.").doesNotContain("Error");
    }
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
      gateway.awaitOutput("Token: ");
      String token = find("Token: (\\w{48})", gateway.output());
      FlinksClient first = new FlinksClient(port, Map.of("sluice.token", token));

      assertThat(first.rows(JOIN)).containsExactly("[Zoë, 2]");
      assertThat(ListeningPorts.of(gateway.handle())).containsExactly(port);
      runTheManualsRequests(port, token);
      runFlinksSqlClient(port, token);

      first.rows("CREATE CATALOG mine WITH ('type' = 'csv', 'path' = 'data')");
      try (FlinksClient second = new FlinksClient(port, Map.of("sluice.token", token))) {
        assertThat(second.rows("SHOW TABLES FROM mine.csv"))
            .containsExactlyInAnyOrder("[pets]", "[shops]");
      }
      assertThat(home.resolve("store/mine.yaml")).content().doesNotContain(token);

      assertThat(
              URI.create("http://127.0.0.1:" + port + "/v2/info")
                  .toURL()
                  .openConnection()
                  .getHeaderField("Access-Control-Allow-Origin"))
          .isEqualTo("none");

      assertThatThrownBy(
              () -> first.rows("CREATE CATALOG c WITH ('type' = 'csv', 'x' = 'hunter2')"))
          .hasStackTraceContaining("path");
      first.close();
      assertThat(home.resolve("sluice/sluice.log"))
          .content()
          .contains("'x'=")
          .doesNotContain("hunter2", token);

      gateway.handle().destroy();
      assertThat(gateway.awaitExit(143)).contains("http://127.0.0.1:" + port).hasLineCount(2);
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void theGatewayTakesItsTokenFromTheEnvironmentAndDoesNotPrintIt() throws Exception {
    ProcessBuilder command =
        command("gateway", "--csv=data", "--csv-option=csv.header=false", "--port=0");
    command.environment().put("SLUICE_GATEWAY_TOKEN", "open-sesame");
    try (ChildProcess gateway = new ChildProcess(command)) {
      gateway.awaitOutput("Ctrl-C");
      int port = Integer.parseInt(find(":(\\d+)\\.", gateway.output()));
      try (FlinksClient client = new FlinksClient(port, Map.of("sluice.token", "open-sesame"))) {
        assertThat(client.rows("SELECT COUNT(*) FROM pets")).containsExactly("[3]");
      }
      assertThat(gateway.output()).hasLineCount(1).doesNotContain("sesame");
    }
  }

  private static String find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  /** Kafka hangs up on a request that comes before the login. This one asks for the cluster. */
  private static boolean wantsLogin(int port) {
    ByteBuffer request =
        new DescribeClusterRequest.Builder(new DescribeClusterRequestData())
            .build((short) 0)
            .serializeWithHeader(new RequestHeader(ApiKeys.DESCRIBE_CLUSTER, (short) 0, "", 1));
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket
          .getOutputStream()
          .write(
              ByteBuffer.allocate(4 + request.remaining())
                  .putInt(request.remaining())
                  .put(request)
                  .array());
      return socket.getInputStream().read() == -1;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With the header as the manual gives it, and the shipped config.yaml. */
  private void runFlinksSqlClient(int port, String token) throws Exception {
    Path script =
        Files.writeString(home.resolve("legs.sql"), "SELECT SUM(legs) * 7 FROM files.csv.pets;");
    ProcessBuilder client =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Duser.home=" + home,
            "-cp",
            install + "/lib/*",
            SqlClient.class.getName(),
            "gateway",
            "--endpoint",
            "127.0.0.1:" + port,
            "-f",
            script.toString());
    client.environment().put("FLINK_CONF_DIR", install.resolve("conf").toString());
    client.environment().put("FLINK_REST_CLIENT_HEADERS", "Authorization:Bearer " + token);
    try (ChildProcess process = new ChildProcess(client)) {
      assertThat(process.awaitExit(0)).contains(" 42 |");
    }
  }

  private static Stream<String> names(String folder) {
    return Stream.of(install.resolve(folder).toFile().list());
  }

  private static void runTheManualsRequests(int port, String token) throws Exception {
    // Where curl is too old for --json, or jq is missing, this gives 0 and no output.
    String script =
        "jq --version >/dev/null 2>&1 && curl --json x --version >/dev/null 2>&1 || exit 0\n"
            + Manual.shell("docs/command-line.md", "curl").replace(":8083", ":" + port);
    ProcessBuilder bash = new ProcessBuilder("bash", "-ec", script);
    bash.environment().put("no_proxy", "127.0.0.1");
    bash.environment().put("SLUICE_GATEWAY_TOKEN", token);
    try (ChildProcess requests = new ChildProcess(bash)) {
      String reply = requests.awaitExit(0);
      assumingThat(!reply.isEmpty(), () -> assertThat(reply).contains("nextResultUri"));
    }
  }

  private static String kafkaFlag() {
    return "--kafka=" + LocalKafka.shared().bootstrapServers();
  }

  private ChildProcess sluice(String... arguments) throws IOException {
    return new ChildProcess(command(arguments));
  }

  private ProcessBuilder command(String... arguments) {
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
    command
        .environment()
        .keySet()
        .removeIf(name -> name.matches(".*JAVA.*_OPTIONS|SLUICE_GATEWAY_TOKEN"));
    return command.directory(home.toFile());
  }
}
