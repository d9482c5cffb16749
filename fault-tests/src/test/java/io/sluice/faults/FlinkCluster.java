package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.localkafka.Ports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;

/**
 * A JobManager and a TaskManager, each a process of its own on loopback, started from this JVM's
 * class path. Their folder, with their logs, stays in {@code target/flink}.
 */
final class FlinkCluster implements AutoCloseable {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));

  private final Path folder;
  private final List<String> inJobs;
  private final Map<String, String> settings = new HashMap<>();
  private final Process jobManager;
  private final RestClusterClient<String> client;
  private Process taskManager;

  /** The cluster of all tests that need none of their own. It has the connectors, as in its lib. */
  static FlinkCluster shared() {
    return Shared.INSTANCE;
  }

  /**
   * @param inJobs classes whose jars the cluster lacks, and which each job brings along
   */
  FlinkCluster(Class<?>... inJobs) throws Exception {
    this.inJobs = Arrays.stream(inJobs).map(FlinkCluster::jarOf).distinct().toList();
    folder =
        Files.createTempDirectory(
            Files.createDirectories(Path.of("target/flink").toAbsolutePath()), "cluster-");
    Stream.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")
        .forEach(host -> settings.put(host, "127.0.0.1"));
    settings.put("rest.port", Integer.toString(Ports.free()));
    settings.put("rest.retry.delay", "100 ms");
    settings.put("rest.retry.max-attempts", "1000");
    settings.put("web.refresh-interval", "1 ms");
    settings.put("jobmanager.rpc.port", Integer.toString(Ports.free()));
    settings.put("heartbeat.interval", "500 ms");
    settings.put("cluster.registration.error-delay", "200 ms");
    settings.put("slot.idle.timeout", "10 s");
    settings.put("taskmanager.numberOfTaskSlots", "12");
    settings.put("metrics.fetcher.update-interval", "0 s");
    jobManager = start(FlinkMain.JOB_MANAGER);
    taskManager = start("taskmanager");
    client = new RestClusterClient<>(Configuration.fromMap(settings), "test");
  }

  /** A streaming session whose jobs restart for ever; settings are key, value, key, value. */
  TableEnvironment session(String... more) {
    Configuration config = Configuration.fromMap(settings);
    config.set(DeploymentOptions.TARGET, "remote");
    config.set(
        PipelineOptions.CLASSPATHS,
        inJobs.stream().map(jar -> Path.of(jar).toUri().toString()).toList());
    config.setString("parallelism.default", "2");
    config.setString("execution.checkpointing.interval", "500 ms");
    config.setString(
        "execution.checkpointing.dir", folder.resolve("checkpoints").toUri().toString());
    config.setString("restart-strategy.type", "fixed-delay");
    config.setString("restart-strategy.fixed-delay.attempts", "1000000");
    config.setString("restart-strategy.fixed-delay.delay", "500 ms");
    for (int i = 0; i < more.length; i += 2) {
      config.setString(more[i], more[i + 1]);
    }
    TableEnvironment session = TableEnvironment.create(config);
    session.createTemporarySystemFunction("slowly", Slowly.class);
    return session;
  }

  Job submit(TableEnvironment session, String insert) {
    return new Job(this, session.executeSql(insert).getJobClient().orElseThrow().getJobID());
  }

  RestClusterClient<String> client() {
    return client;
  }

  JsonNode get(String path) throws IOException {
    return new ObjectMapper()
        .readTree(URI.create(client.getWebInterfaceURL() + path).toURL().openStream());
  }

  /** The working folder of both processes. */
  Path folder() {
    return folder;
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "files-");
  }

  Process jobManager() {
    return jobManager;
  }

  Process taskManager() {
    return taskManager;
  }

  /** Ends the TaskManager as {@code kill -9} does, and starts another. */
  void killTaskManager() throws IOException {
    taskManager.destroyForcibly().onExit().join();
    taskManager = start("taskmanager");
  }

  void requireAlive() {
    assertThat(List.of(jobManager, taskManager))
        .as("the processes of " + folder)
        .allMatch(Process::isAlive);
  }

  void cancelAll() throws Exception {
    for (JobStatusMessage job : client.listJobs().get()) {
      if (!job.getJobState().isGloballyTerminalState()) {
        new Job(this, job.getJobId()).cancel();
      }
    }
  }

  @Override
  public void close() throws IOException {
    client.close();
    Stream.of(taskManager, jobManager)
        .forEach(process -> process.destroyForcibly().onExit().join());
    FileUtils.deleteDirectory(folder.resolve("tmp").toFile());
  }

  private Process start(String role) throws IOException {
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        // So that a class loader which only caches hold does not look leaked.
        "-XX:SoftRefLRUPolicyMSPerMB=0",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Dtest.log=" + System.getProperty("flink.log", "warn"),
        "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
        "-cp",
        CLASS_PATH.stream()
            .filter(jar -> !inJobs.contains(jar))
            .collect(Collectors.joining(File.pathSeparator)),
        FlinkMain.class.getName(),
        role);
    settings.forEach((key, value) -> command.add(key + "=" + value));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve(role + ".log").toFile()))
        .start();
  }

  private static String jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }

  private static final class Shared {
    static final FlinkCluster INSTANCE = start();

    private static FlinkCluster start() {
      try {
        FlinkCluster cluster = new FlinkCluster();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> IOUtils.closeQuietly(cluster)));
        return cluster;
      } catch (Exception e) {
        throw new IllegalStateException("Could not start Flink", e);
      }
    }
  }
}
