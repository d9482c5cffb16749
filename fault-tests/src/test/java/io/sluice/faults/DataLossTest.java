package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import java.util.Map;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that are gone for good fail the job, and nothing else passes for such a loss. */
class DataLossTest {
  private final FlinkCluster flink = FlinkCluster.shared();
  private final LocalKafka kafka = SharedBroker.get();
  private final TopicStore source = TopicStore.json(kafka);
  private final TopicStore target = TopicStore.json(kafka);

  @AfterEach
  void cancelJobs() throws Exception {
    flink.cancelAll();
  }

  @Test
  void retentionThatOvertakesAStoppedJobIsNamed() throws Exception {
    source.append(0, 3);
    String savepoint = copyAndStop(3);
    source.append(3, 9);
    source.deleteAll();

    requireLoss(restore(savepoint), "offsets 1 to 2 were removed");
  }

  @Test
  void soIsRetentionInAPartitionThatHadNoRecordYet() throws Exception {
    source.append(0, 1);
    String savepoint = copyAndStop(1);
    source.append(1, 2);
    source.deleteAll();

    requireLoss(restore(savepoint), "partition 1: offsets 0 to 0 were removed");
  }

  @Test
  void anExpiredTransactionMarkerIsNoLoss() throws Exception {
    try (KafkaProducer<byte[], byte[]> producer =
        kafka.newProducer(Map.of("transactional.id", source.name()))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(source.record(0));
      producer.commitTransaction();
    }
    String savepoint = copyAndStop(1);
    source.deleteAll();
    source.append(1, 4);

    awaitRecords(restore(savepoint), 4);

    target.requireExactly(0, 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"incrementing", "pooling"})
  void aTransactionThatTimedOutBeforeItsCommitIsNamed(String naming) throws Exception {
    target.set("sink.transaction-naming-strategy", naming);
    source.append(0, 1);
    target.set("properties.transaction.timeout.ms", "2000");
    Job job =
        Pipeline.copy(
            flink,
            source,
            "",
            target,
            "execution.checkpointing.min-pause",
            "1 h",
            "execution.checkpointing.externalized-checkpoint-retention",
            "RETAIN_ON_CANCELLATION");
    Await.until("the record and its abort marker", () -> target.ends().containsValue(2L));

    job.triggerCheckpoint();

    requireLoss(job, "sink.fail-on-data-loss");
    target.set("properties.transaction.timeout.ms", "900000");
    requireLoss(restore(job.lastCheckpoint()), "sink.fail-on-data-loss");
    target.set("sink.fail-on-data-loss", "false");
    source.append(1, 2);
    awaitRecords(restore(job.lastCheckpoint()), 1);
    target.requireExactly(1, 2);
  }

  @Test
  void aTransactionThatKafkaHasForgottenIsNoLossIfAStopCommittedIt() throws Exception {
    source.append(0, 1);
    Job job = Pipeline.copy(flink, source, "", target, "execution.checkpointing.min-pause", "1 h");
    Await.until("the record", () -> target.ends().containsValue(1L));
    String whileRunning = job.savepoint();
    String atStop = job.stop();
    source.append(1, 2);

    // Another broker knows the transaction no better than this one would after a week.
    try (LocalKafka forgetful = LocalKafka.start()) {
      TopicStore moved = TopicStore.json(forgetful);
      moved.set("sink.transactional-id-prefix", target.name());
      requireLoss(restore(whileRunning, moved), "no longer knows");

      Job restored = restore(atStop, moved);
      Await.until(
          "the next record",
          () -> {
            restored.requireRunning();
            return !moved.ids().isEmpty();
          });
      restored.cancel();
      moved.requireExactly(1, 2);
    }
  }

  @Test
  void aRestoredSourceThatCannotConnectFailsAndDoesNotHang() throws Exception {
    source.append(0, 1);
    String savepoint = copyAndStop(1);
    // Found only where the client is made.
    source.set("properties.sasl.jaas.config", "no JAAS line");

    Job job =
        Pipeline.copy(
            flink,
            source,
            "",
            target,
            StateRecoveryOptions.SAVEPOINT_PATH.key(),
            savepoint,
            "restart-strategy.type",
            "none");
    job.awaitEnd(JobStatus.FAILED);
    assertThat(job.failures()).contains("is not a JAAS line");
  }

  private String copyAndStop(int records) throws Exception {
    Job job = Pipeline.copy(flink, source, "", target);
    awaitRecords(job, records);
    return job.stop();
  }

  private Job restore(String savepoint) {
    return restore(savepoint, target);
  }

  private Job restore(String savepoint, Store into) {
    return Pipeline.copy(
        flink, source, "", into, StateRecoveryOptions.SAVEPOINT_PATH.key(), savepoint);
  }

  private void awaitRecords(Job job, int records) throws Exception {
    Await.until(
        records + " records",
        () -> {
          job.requireRunning();
          return target.ids().size() >= records;
        });
  }

  private static void requireLoss(Job job, String complaint) throws Exception {
    job.awaitEnd(JobStatus.FAILED);
    assertThat(job.failures()).contains("DATA_LOSS", complaint);
  }
}
