package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Savepoints of an earlier build, which every later one must go on from. With {@code
 * -Dsluice.savepoints=FOLDER}, each test first stores one of this build there.
 */
@EnabledOnOs(OS.LINUX)
class StoredSavepointTest {
  private static final Path STORED = Path.of("src/test/savepoints");
  private static final String NEW = System.getProperty("sluice.savepoints");
  private static final int ROWS = 300;

  /** A savepoint holds whole paths. This one leads into the working folder of any cluster. */
  private static final String HERE = "/proc/self/cwd/";

  private final FlinkCluster flink = FlinkCluster.shared();

  static Stream<Path> versions() throws IOException {
    return NEW == null ? Files.list(STORED) : Stream.of(Path.of(NEW));
  }

  @AfterEach
  void cancelJobs() throws Exception {
    flink.cancelAll();
  }

  @ParameterizedTest
  @MethodSource("versions")
  void kafkaGoesOnAfterItsStoredOffsets(Path version) throws Exception {
    LocalKafka kafka = SharedBroker.get();
    List<TopicStore> topics = new ArrayList<>();
    for (String name : List.of("in", "out")) {
      String topic = "stored-" + version.getFileName() + "-" + name;
      kafka.createTopic(topic, 3, Map.of());
      topics.add(new TopicStore(kafka, topic, 3, null));
    }
    TopicStore source = topics.get(0);
    TopicStore target = topics.get(1);
    source.append(0, ROWS);
    if (NEW != null) {
      Job job = Pipeline.copy(flink, source, "", target);
      Await.until("the first records", () -> target.ids().size() == ROWS);
      // No other broker could commit a transaction of this one, so none may be pending.
      job.awaitCheckpoint();
      store(job, version.resolve("kafka"));
      target.deleteAll();
    }
    source.append(ROWS, 2 * ROWS);

    Job job = Pipeline.copy(flink, source, "", target, restoring(version.resolve("kafka")));
    Await.until(
        "the later records",
        () -> {
          job.requireRunning();
          return target.ids().size() >= ROWS;
        });
    job.stop();

    target.requireExactly(ROWS, 2 * ROWS);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void csvGoesOnInTheMiddleOfAFile(Path version) throws Exception {

    String name = "stored-" + version.getFileName();
    Path output = flink.folder().resolve(name + "/out");
    Store source = new FolderStore(output.resolveSibling("in"), HERE + name + "/in");
    Store target = new FolderStore(output, HERE + name + "/out");
    source.append(0, ROWS);
    // A file is known by its size and time, and the savepoints hold this one.
    Files.setLastModifiedTime(
        output.resolveSibling("in/part=0/0.csv"), FileTime.fromMillis(1798897844018L));
    if (NEW != null) {
      store(Pipeline.partWay(flink, source, target), version.resolve("csv"));
      copy(output, version.resolve("csv-output"));
    } else {
      copy(version.resolve("csv-output"), output);
    }
    assertThat(target.ids()).hasSizeBetween(1, ROWS - 1);

    Pipeline.copy(flink, source, "", target, restoring(version.resolve("csv")))
        .awaitEnd(JobStatus.FINISHED);

    target.requireExactly(0, ROWS);
  }

  private void store(Job job, Path to) throws Exception {
    String savepoint = job.stop("file:" + HERE + "savepoints");
    copy(flink.folder().resolve(savepoint.substring(savepoint.indexOf("savepoints"))), to);
  }

  private static String[] restoring(Path savepoint) {
    return new String[] {
      StateRecoveryOptions.SAVEPOINT_PATH.key(),
      savepoint.toAbsolutePath().toUri().toString(),
      "parallelism.default",
      "3"
    };
  }

  private static void copy(Path from, Path to) throws IOException {
    FileUtils.copyDirectory(from.toFile(), to.toFile());
  }
}
