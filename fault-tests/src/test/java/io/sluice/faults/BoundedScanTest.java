package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import java.util.Map;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A scan that has an end reaches it, with each record once. */
class BoundedScanTest {
  private static final int RECORDS = 3000;

  private final FlinkCluster flink = FlinkCluster.shared();
  private final LocalKafka kafka = SharedBroker.get();

  @AfterEach
  void cancelJobs() throws Exception {
    flink.cancelAll();
  }

  @Test
  void aRestoredTopicEndsBeforeAnOpenTransaction() throws Exception {
    TopicStore source = TopicStore.json(kafka);
    source.append(0, RECORDS);
    source.addPartition();
    try (KafkaProducer<byte[], byte[]> open =
        kafka.newProducer(Map.of("transactional.id", "open", "transaction.timeout.ms", 900_000))) {
      open.initTransactions();
      open.beginTransaction();
      open.send(source.record(RECORDS)).get();
      open.send(source.record(RECORDS + 1)).get();

      requireEndAfterRestore(source, TopicStore.json(kafka));
    }
  }

  @Test
  void restoredFilesEnd() throws Exception {
    Store source = new FolderStore(flink.newFolder());
    source.append(0, RECORDS);

    requireEndAfterRestore(source, new FolderStore(flink.newFolder()));
  }

  @Test
  void anEmptyTopicEnds() throws Exception {
    TopicStore source = TopicStore.json(kafka);
    // One partition never had a record, and the others have lost theirs.
    source.append(0, 2);
    source.deleteAll();

    requireEnd(source, 0, 0);
  }

  @Test
  void aCompactedTopicEnds() throws Exception {
    Map<String, String> eager =
        Map.of(
            "cleanup.policy",
            "compact",
            "segment.ms",
            "1",
            "min.cleanable.dirty.ratio",
            "0",
            "delete.retention.ms",
            "0");
    TopicStore source = new TopicStore(kafka, kafka.newTopic("compacted", 1, eager), 1, null);
    try (KafkaProducer<byte[], byte[]> producer =
        kafka.newProducer(Map.of("transactional.id", "compacted"))) {
      producer.initTransactions();
      // Each key twice, with gaps for the markers; then a last segment with nothing to read.
      for (int first : new int[] {100, 0, 200}) {
        producer.beginTransaction();
        for (int key = 0; key < 10; key++) {
          producer
              .send(
                  new ProducerRecord<>(
                      source.name(), new byte[] {(byte) key}, source.record(first + key).value()))
              .get();
        }
        if (first < 200) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
    }
    Await.until("compaction", () -> source.ids().size() == 10);

    requireEnd(source, 0, 10);
  }

  @LongTest
  void aBrokerThatGoesFailsTheScansThatStillNeedItAndNoOthers() throws Exception {
    try (LocalKafka own = LocalKafka.start()) {
      TopicStore large = TopicStore.json(own);
      TopicStore small = TopicStore.json(own);
      large.append(0, 30_000);
      small.append(0, 3);
      large.set("properties.max.poll.records", "10");
      large.set("properties.max.partition.fetch.bytes", "1");
      Store copied = new FolderStore(flink.newFolder());
      TableEnvironment session = flink.session();
      small.declare(session, "topic", small.bounded());
      copied.declare(session, "target", "");
      Store files = new FolderStore(flink.newFolder());
      files.declare(session, "files", files.endless());
      Job done =
          flink.submit(
              session, "INSERT INTO target SELECT * FROM topic UNION ALL SELECT * FROM files");
      Await.until("the small topic", () -> copied.ids().size() == 3);
      Store partly = new FolderStore(flink.newFolder());
      Job busy = Pipeline.copy(flink, large, large.bounded(), partly);
      Await.until("the first records", () -> !partly.ids().isEmpty());

      own.kill();

      // The first job began earlier, so it has found the broker gone by now too.
      busy.awaitFailure("did not answer");
      done.awaitCheckpoint();
      assertThat(done.failures()).isEmpty();
    }
  }

  private void requireEnd(Store source, long from, long to) throws Exception {
    Store target = new FolderStore(flink.newFolder());
    Pipeline.copy(flink, source, source.bounded(), target).awaitEnd(JobStatus.FINISHED);
    target.requireExactly(from, to);
  }

  /** What comes after the first start lies past the end, also for the restored job. */
  private void requireEndAfterRestore(Store source, Store target) throws Exception {
    String savepoint = Pipeline.partWay(flink, source, target).stop();
    assertThat(target.ids()).hasSizeBetween(1, RECORDS - 1);
    source.append(RECORDS, RECORDS + 10);

    Pipeline.copy(
            flink,
            source,
            source.bounded(),
            target,
            StateRecoveryOptions.SAVEPOINT_PATH.key(),
            savepoint,
            "parallelism.default",
            "5")
        .awaitEnd(JobStatus.FINISHED);

    target.requireExactly(0, RECORDS);
  }
}
