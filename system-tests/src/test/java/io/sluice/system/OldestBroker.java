package io.sluice.system;

import io.sluice.localkafka.Ports;
import io.sluice.testing.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The oldest broker that the manual claims, with its ZooKeeper, on free loopback ports. */
final class OldestBroker implements AutoCloseable {
  private static final String JARS =
      System.getProperty("sluice.broker-jars", "target/oldest-broker");

  final String address = "127.0.0.1:" + Ports.free();
  private final List<ChildProcess> processes = new ArrayList<>();

  void start(Path folder) throws Exception {
    int keeperPort = Ports.free();
    launch(
        "org.apache.zookeeper.server.ZooKeeperServerMain",
        folder.resolve("zookeeper.properties"),
        """
        dataDir=%s/zookeeper
        clientPortAddress=127.0.0.1
        clientPort=%d
        admin.enableServer=false
        """
            .formatted(folder, keeperPort));
    launch(
            "kafka.Kafka",
            folder.resolve("broker.properties"),
            """
            log.dirs=%s/data
            zookeeper.connect=127.0.0.1:%d
            zookeeper.session.timeout.ms=40000
            zookeeper.connection.timeout.ms=120000
            listeners=PLAINTEXT://%s
            log.retention.ms=-1
            log.cleaner.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            """
                .formatted(folder, keeperPort, address))
        .awaitOutput("] started");
  }

  private ChildProcess launch(String main, Path file, String settings) throws IOException {
    ChildProcess process =
        new ChildProcess(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                JARS + "/*",
                main,
                Files.writeString(file, settings).toString()));
    processes.add(process);
    return process;
  }

  @Override
  public void close() throws IOException {
    for (ChildProcess process : processes) {
      process.close();
    }
  }
}
