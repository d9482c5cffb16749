package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.core.text.TextParser;
import io.sluice.csv.CsvTableFactory;
import io.sluice.kafka.KafkaTableFactory;
import io.sluice.localkafka.LocalKafka;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Jobs that finish, fail and are cancelled leave nothing behind in a cluster's processes. */
@EnabledOnOs(OS.LINUX)
class LeakTest {
  private static final int JOBS = Integer.getInteger("sluice.jobs", 100);
  private static final Pattern OF_A_JOB =
      Pattern.compile("(?i:kafka)|sluice-|HttpClient|Source|Sink|Writer");
  private static final List<JobStatus> ENDS =
      List.of(JobStatus.FINISHED, JobStatus.FAILED, JobStatus.CANCELED);

  private final LocalKafka kafka = SharedBroker.get();

  // Earlier tests may have used the cluster, and what they left is not of these jobs.
  private final Instant start = Instant.now();
  private final Set<String> openBefore = new HashSet<>();

  @Test
  void nineJobs() throws Exception {
    requireNoLeak(FlinkCluster.shared(), 9);
  }

  @LongTest
  void aHundredJobs() throws Exception {
    requireNoLeak(FlinkCluster.shared(), JOBS);
  }

  @LongTest
  void aHundredJobsThatBringTheConnectorsAlong() throws Exception {
    try (FlinkCluster flink =
        new FlinkCluster(
            KafkaTableFactory.class,
            CsvTableFactory.class,
            TextParser.class,
            KafkaSource.class,
            KafkaConsumer.class,
            Schema.class,
            JsonFactory.class,
            ObjectMapper.class,
            JsonProperty.class,
            JavaDoubleParser.class)) {
      requireNoLeak(flink, JOBS);
    }
  }

  private void requireNoLeak(FlinkCluster flink, int jobs) throws Exception {
    for (Process process : List.of(flink.jobManager(), flink.taskManager())) {
      openBefore.addAll(openFiles(Path.of("/proc/" + process.pid())));
    }
    try (Registry registry = new Registry()) {
      Path files = flink.newFolder();
      Files.writeString(files.resolve("broken.csv"), "id,text\nbroken\n");
      List<TopicStore> topics = List.of(TopicStore.json(kafka), TopicStore.avro(kafka, registry));
      topics.forEach(topic -> kafka.send(topic.name(), "broken"));
      List<Store> sources = List.of(topics.get(0), topics.get(1), new FolderStore(files));
      List<Store> targets =
          List.of(
              TopicStore.json(kafka),
              TopicStore.avro(kafka, registry),
              new FolderStore(flink.newFolder()));
      // Flink's writer opens one more client under this strategy.
      ((TopicStore) targets.get(0)).set("sink.transaction-naming-strategy", "pooling");
      for (Store source : sources) {
        source.append(0, 10);
      }
      String deadLetters = flink.newFolder().toString();
      for (int job = 0; job < jobs; job++) {
        run(flink, sources.get(job % 3), targets.get(job % 3), ENDS.get(job / 3 % 3), deadLetters);
      }

      List<String> left = new ArrayList<>();
      try {
        Await.until(
            "the jobs' remains to go",
            () -> {
              left.clear();
              left.addAll(remains(flink.jobManager(), registry));
              left.addAll(remains(flink.taskManager(), registry));
              return left.isEmpty();
            });
      } finally {
        assertThat(left).isEmpty();
      }
    }
  }

  private static void run(
      FlinkCluster flink, Store source, Store target, JobStatus end, String deadLetters)
      throws Exception {
    boolean csv = source instanceof FolderStore;
    TableEnvironment session =
        flink.session(
            "restart-strategy.type", "none", "execution.checkpointing.interval", "200 ms");
    source.declare(
        session, "source", end == JobStatus.FINISHED ? source.bounded() : source.endless());
    target.declare(session, "target", "");
    Job job =
        flink.submit(
            session,
            "INSERT INTO target SELECT * FROM source /*+ OPTIONS('scan.on-error' = '%s', %s) */"
                .formatted(
                    end == JobStatus.FAILED ? "fail" : "dead-letter",
                    csv
                        ? "'scan.dead-letter.path' = '" + deadLetters + "'"
                        : "'scan.dead-letter.topic' = 'leak_dead', 'scan.startup.mode' = 'earliest-offset'"));
    if (end == JobStatus.CANCELED) {
      job.awaitCheckpoint();
      job.cancel();
    }
    job.awaitEnd(end);
    assertThat(job.failures().contains("BROKEN_RECORD")).isEqualTo(end == JobStatus.FAILED);
  }

  /** The threads, class loaders, connections and open files of jobs. */
  private List<String> remains(Process process, Registry registry) throws Exception {
    List<String> remains = new ArrayList<>();
    jcmd(process, "Thread.print").stream()
        .filter(line -> line.startsWith("\"") && OF_A_JOB.matcher(line.split("\"")[1]).find())
        .filter(this::beganInThisTest)
        .forEach(remains::add);
    Path proc = Path.of("/proc/" + process.pid());
    Set<String> open = openFiles(proc);
    open.removeAll(openBefore);
    open.stream().filter(file -> file.contains("/files-")).forEach(remains::add);
    List<String> servers =
        Stream.of(kafka.bootstrapServers(), registry.url())
            .map(address -> ":%04X".formatted(Integer.valueOf(address.replaceAll(".*:", ""))))
            .toList();
    for (String table : List.of("net/tcp", "net/tcp6")) {
      for (String line :
          Files.exists(proc.resolve(table))
              ? Files.readAllLines(proc.resolve(table))
              : List.<String>of()) {
        String[] cells = line.strip().split(" +");
        if (servers.stream().anyMatch(cells[2]::endsWith)
            && open.contains("socket:[" + cells[9] + "]")) {
          remains.add("a connection to " + cells[2]);
        }
      }
    }
    // Last, since it collects garbage, which would close what was only forgotten.
    if (remains.isEmpty()) {
      // The JDK itself keeps the last record class that it linked: see FlinkMain.
      process.getOutputStream().write(0);
      process.getOutputStream().flush();
      jcmd(process, "GC.class_histogram").stream()
          .filter(line -> line.endsWith("ChildFirstClassLoader"))
          .forEach(remains::add);
    }
    return remains;
  }

  private boolean beganInThisTest(String thread) {
    double age =
        Double.parseDouble(
            thread.replaceFirst(".* elapsed=([\\d.,]+)s .*", "$1").replace(',', '.'));
    return age * 1000 < Duration.between(start, Instant.now()).toMillis();
  }

  private static Set<String> openFiles(Path proc) throws IOException {
    Set<String> open = new HashSet<>();
    for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
      try {
        open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        continue;
      }
    }
    return open;
  }

  private static List<String> jcmd(Process process, String command) throws Exception {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process asking = new ProcessBuilder(jcmd, Long.toString(process.pid()), command).start();
    List<String> lines = asking.inputReader().lines().toList();
    assertThat(asking.waitFor()).isZero();
    return lines;
  }
}
