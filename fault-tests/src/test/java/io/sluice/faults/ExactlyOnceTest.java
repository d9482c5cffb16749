package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/**
 * Kafka to Kafka and CSV to CSV, side by side and fed all the while, under one fault each. Nothing
 * may be lost or repeated, and no process of Flink's may end of itself.
 */
class ExactlyOnceTest {
  private final FlinkCluster flink = FlinkCluster.shared();
  private final List<Pipeline> pipelines = new ArrayList<>();
  private final List<AutoCloseable> servers = new ArrayList<>();

  @AfterEach
  void cleanUp() throws Exception {
    pipelines.forEach(Pipeline::close);
    try {
      flink.cancelAll();
    } finally {
      IOUtils.closeAll(servers);
    }
  }

  @Test
  void aKilledBroker() throws Exception {
    LocalKafka kafka = SharedBroker.get();
    run(TopicStore.json(kafka), TopicStore.json(kafka), folder(), folder());

    kafka.kill();
    kafka.restart();

    requireExactlyOnce();
  }

  @LongTest
  void theLossOfEachLeaderAmongThree() throws Exception {
    LocalKafka kafka = own(LocalKafka.builder().brokers(3).start());

    run(TopicStore.json(kafka), TopicStore.json(kafka), folder(), folder());

    // In turn, so that the partitions, the transactions and the group all lose their leader.
    for (int broker = 1; broker <= 3; broker++) {
      kafka.kill(broker);
      awaitProgress();
      kafka.restart(broker);
      Await.until("all replicas to be in step", () -> isInStep(kafka));
    }

    requireExactlyOnce();
  }

  @LongTest
  void aBrokerOutageOfFiveMinutes() throws Exception {
    LocalKafka kafka = own(LocalKafka.start());
    // The third job goes on writing to the broker that has gone.
    run(
        TopicStore.json(kafka),
        TopicStore.json(kafka),
        folder(),
        folder(),
        folder(),
        TopicStore.json(kafka));

    kafka.kill();
    assertThat(flink.taskManager().waitFor(5, TimeUnit.MINUTES))
        .as("the TaskManager ended")
        .isFalse();
    kafka.restart();

    assertThat(pipelines.get(0).job().failures()).contains("Timeout");
    requireExactlyOnce();
  }

  @Test
  void aKilledTaskManager() throws Exception {
    run(topic(), topic(), folder(), folder());

    flink.killTaskManager();

    for (Pipeline pipeline : pipelines) {
      // Its words depend on which message to the dead process was lost first.
      pipeline.job().awaitFailure("Exception");
    }
    requireExactlyOnce();
  }

  @Test
  void aRegistryOutage() throws Exception {
    Registry registry = own(new Registry());
    LocalKafka kafka = SharedBroker.get();
    TopicStore source = TopicStore.avro(kafka, registry);
    source.set("avro-confluent.timeout", "2 s");
    run(source, TopicStore.avro(kafka, registry), folder(), folder());

    registry.stop();
    pipelines.get(0).awaitFailure(registry.url() + " is unreachable");
    registry.start();

    requireExactlyOnce();
  }

  @Test
  void aFullDiskUnderTheFileSink() throws Exception {
    Path disk = flink.newFolder();
    Assumptions.assumeTrue(
        succeeds("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk.toString()),
        "Mounting needs root");
    servers.add(() -> assertThat(succeeds("umount", "--lazy", disk.toString())).isTrue());
    run(
        folder(),
        new FolderStore(disk.resolve("out")),
        topic(),
        new FolderStore(disk.resolve("from-kafka")));

    Path ballast = disk.resolve("ballast");
    assertThatThrownBy(() -> Files.write(ballast, new byte[16 << 20]))
        .isInstanceOf(IOException.class);
    inParallel(pipeline -> pipeline.awaitFailure("No space left on device"));
    Files.delete(ballast);

    requireExactlyOnce();
  }

  @Test
  void rescalingFromSavepoints() throws Exception {
    run(topic(), topic(), folder(), folder());

    // More readers than partitions, and then one for all.
    rescale(4, 1);
  }

  @LongTest
  void rescalingThroughEachParallelism() throws Exception {
    run(topic(), topic(), folder(), folder());

    rescale(1, 5, 2, 6, 3, 1, 4);
  }

  @Test
  void partitionsAddedMidRun() throws Exception {
    run(topic(), topic(), folder(), folder());

    for (Pipeline pipeline : pipelines) {
      pipeline.addPartitions();
    }

    requireExactlyOnce();
  }

  private void rescale(int... parallelisms) throws Exception {
    for (int parallelism : parallelisms) {
      for (Pipeline pipeline : pipelines) {
        pipeline.rescale(parallelism);
      }
      awaitProgress();
    }
    requireExactlyOnce();
  }

  /** Starts a job for each pair of a source and a target, and waits until all have committed. */
  private void run(Store... pairs) throws Exception {
    for (int i = 0; i < pairs.length; i += 2) {
      pipelines.add(new Pipeline(flink, pairs[i], pairs[i + 1]));
    }
    awaitProgress();
  }

  private void awaitProgress() throws Exception {
    inParallel(Pipeline::awaitProgress);
  }

  private void requireExactlyOnce() throws Exception {
    awaitProgress();
    inParallel(Pipeline::requireExactlyOnce);
  }

  private void inParallel(ThrowingConsumer<Pipeline, Exception> step) throws Exception {
    Executor ownThread = task -> new Thread(task).start();
    FutureUtils.waitForAll(
            pipelines.stream()
                .map(
                    pipeline ->
                        CompletableFuture.runAsync(
                            () -> ThrowingConsumer.unchecked(step).accept(pipeline), ownThread))
                .toList())
        .get();
  }

  private <T extends AutoCloseable> T own(T server) {
    servers.add(server);
    return server;
  }

  private Store folder() throws IOException {
    return new FolderStore(flink.newFolder());
  }

  private static Store topic() {
    return TopicStore.json(SharedBroker.get());
  }

  private static boolean isInStep(LocalKafka kafka) throws Exception {
    Set<String> topics =
        kafka.admin().listTopics(new ListTopicsOptions().listInternal(true)).names().get();
    return kafka.admin().describeTopics(topics).allTopicNames().get().values().stream()
        .flatMap(topic -> topic.partitions().stream())
        .allMatch(partition -> partition.isr().size() == 3);
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException noSuchCommand) {
      return false;
    }
  }
}
