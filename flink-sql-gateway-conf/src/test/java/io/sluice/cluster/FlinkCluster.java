package io.sluice.cluster;

import io.sluice.localkafka.Ports;
import io.sluice.testing.ChildProcess;
import io.sluice.testing.GatewaySession;
import io.sluice.testing.RestApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;

/**
 * A JobManager, a TaskManager and a SQL gateway, started by the scripts in FLINK_HOME, which is
 * left as it is. The gateway and the SQL client use this module's configuration.
 */
final class FlinkCluster implements AutoCloseable {
  private static final Path HOME = Path.of(System.getenv("FLINK_HOME"));

  private final Path folder;
  private final int restPort = Ports.free();
  private final int gatewayPort = Ports.free();
  private final RestApi rest = new RestApi(restPort);
  private final List<ChildProcess> processes = new ArrayList<>();

  FlinkCluster(Path folder) {
    this.folder = folder;
  }

  /** Starts the processes, with these jars added to Flink's lib folder. */
  void start(List<Path> extraJars) throws Exception {
    Path lib = Files.createDirectory(folder.resolve("lib"));
    try (Stream<Path> jars = Files.list(HOME.resolve("lib"))) {
      for (Path jar : Stream.concat(jars, extraJars.stream()).toList()) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar.toAbsolutePath());
      }
    }
    Files.createDirectory(folder.resolve("log"));
    configureCluster();
    configureClients("client");
    configureClients("gateway");
    script("jobmanager", "jobmanager.sh", "start-foreground");
    script("taskmanager", "taskmanager.sh", "start-foreground");
    script("gateway", "sql-gateway.sh", "start-foreground");
    await(() -> rest.answers("/overview") && rest.get("/overview").get("slots-total").asInt() > 0);
  }

  RestApi rest() {
    return rest;
  }

  void await(Callable<Boolean> condition) throws Exception {
    processes.get(0).await(condition);
  }

  GatewaySession newGatewaySession() throws Exception {
    RestApi gateway = new RestApi(gatewayPort);
    processes.get(2).await(() -> gateway.answers("/v2/info"));
    return new GatewaySession(gateway);
  }

  /** Gives the output of sql-client.sh for these two scripts. */
  String sqlClient(String init, String statements) throws Exception {
    Files.writeString(folder.resolve("init.sql"), init);
    Files.writeString(folder.resolve("script.sql"), statements);
    return script(
            "client", "sql-client.sh", "-i", "init.sql", "-f", "script.sql", "-hist", "history")
        .input("")
        .awaitExit(0);
  }

  /** Gives the output of {@code flink run}. */
  String flinkRun(Path jar, String... arguments) throws Exception {
    String[] command =
        Stream.concat(Stream.of("run", jar.toString()), Stream.of(arguments))
            .toArray(String[]::new);
    return script("client", "flink", command).awaitExit(0);
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(processes);
    // JUnit would warn of each link that leads out of its folder.
    FileUtils.deleteDirectory(folder.resolve("lib").toFile());
  }

  private void configureCluster() throws IOException {
    Configuration shipped = GlobalConfiguration.loadConfiguration(HOME + "/conf");
    String settings =
        """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.rpc.port: %d
        jobmanager.bind-host: 127.0.0.1
        jobmanager.memory.process.size: 1600m
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.memory.process.size: 2g
        taskmanager.numberOfTaskSlots: 4
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        heartbeat.interval: 500 ms
        env.java.opts.all: %s
        """
            .formatted(Ports.free(), restPort, shipped.get(CoreOptions.FLINK_JVM_OPTIONS));
    // Flink's scripts rewrite config.yaml, so each process has its own.
    for (String name : List.of("jobmanager", "taskmanager")) {
      Path conf = copy(HOME.resolve("conf"), name).resolve("config.yaml");
      Files.writeString(conf, settings);
    }
  }

  private void configureClients(String name) throws IOException {
    Path conf = copy(Path.of("target/classes"), name).resolve("config.yaml");
    Files.writeString(
        conf,
        Files.readString(conf)
            .replace("port: 8081", "port: " + restPort)
            .replace("port: 8083", "port: " + gatewayPort));
  }

  private Path copy(Path from, String name) throws IOException {
    Path to = folder.resolve(name);
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(from.toUri()),
        new org.apache.flink.core.fs.Path(to.toUri()),
        false);
    return to;
  }

  private ChildProcess script(String conf, String script, String... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder(HOME.resolve("bin").resolve(script).toString());
    command.command().addAll(List.of(arguments));
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder,
                "FLINK_CONF_DIR", folder.resolve(conf).toString(),
                "FLINK_LIB_DIR", folder.resolve("lib").toString(),
                "FLINK_LOG_DIR", folder.resolve("log").toString(),
                "FLINK_PID_DIR", folder.toString()));
    ChildProcess process = new ChildProcess(command.directory(folder.toFile()));
    processes.add(process);
    return process;
  }
}
