package io.sluice.localkafka;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One broker's process and folder. */
final class Broker {
  private static final int START_SECONDS = 180;

  private final Path folder;
  private final List<String> command;
  private @Nullable Process process;

  Broker(String clusterId, Map<String, String> settings, List<String> jvmOptions) {
    Path code = codeLocation();
    String classPath = code + File.pathSeparator + brokerJars(code).resolve("*");
    try {
      folder = Files.createTempDirectory("sluice-kafka-");
      Properties properties = new Properties();
      properties.put("log.dirs", folder.resolve("data").toString());
      properties.putAll(settings);
      try (Writer out = Files.newBufferedWriter(folder.resolve(BrokerMain.SETTINGS_FILE))) {
        properties.store(out, null);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not write the broker's settings", e);
    }
    // Ctrl-C reaches every process of a terminal, and may only be meant to cancel a query.
    command = new ArrayList<>(List.of("sh", "-c", "trap '' INT HUP; exec \"$@\"", "broker"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    command.addAll(
        List.of("-cp", classPath, "io.sluice.localkafka.BrokerMain", folder.toString(), clusterId));
  }

  /** Starts the process, and returns at once: the brokers of a cluster wait for each other. */
  CompletableFuture<Void> start() {
    if (process != null && process.isAlive()) {
      throw new IllegalStateException("The broker is already running");
    }
    Process started;
    try {
      started = new ProcessBuilder(command).redirectError(Redirect.appendTo(logFile())).start();
    } catch (IOException e) {
      throw new UncheckedIOException("Could not start the broker's JVM", e);
    }
    process = started;
    return CompletableFuture.supplyAsync(
            () -> started.inputReader().lines().anyMatch(BrokerMain.READY::equals),
            task -> new Thread(task, "broker-start").start())
        .completeOnTimeout(false, START_SECONDS, TimeUnit.SECONDS)
        .thenAccept(
            ready -> {
              if (!ready) {
                throw new IllegalStateException("The broker did not start:\n" + log());
              }
            });
  }

  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  void remove() {
    kill();
    try {
      Utils.delete(folder.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException("Could not delete " + folder, e);
    }
  }

  String log() {
    try {
      return Files.readString(logFile().toPath());
    } catch (IOException e) {
      throw new UncheckedIOException("Could not read the broker's log", e);
    }
  }

  private File logFile() {
    return folder.resolve("broker.log").toFile();
  }

  private static Path codeLocation() {
    return Path.of(
        URI.create(Broker.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The build and the release both put the broker's jars beside this module's code. */
  private static Path brokerJars(Path code) {
    String root = System.getProperty("sluice.root");
    Path jars =
        root == null ? code.resolveSibling("broker") : Path.of(root, "local-kafka/target/broker");
    if (!Files.isDirectory(jars)) {
      throw new IllegalStateException(
          "The broker's jars are not in " + jars + ". Build the module local-kafka.");
    }
    return jars;
  }
}
