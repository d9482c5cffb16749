package io.sluice.kafka.sink;

import io.sluice.kafka.KafkaOptions;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.DataLossException;
import java.io.IOException;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's Kafka committer, which only logs that a transaction was refused, and goes on without its
 * records. Kafka 4 refuses a second commit in the same words, so this asks what became of it.
 *
 * @param restoredFromStop whether the state is that of a stop, which has committed its transactions
 */
record CheckedCommitter(
    Committer<KafkaCommittable> committer, SinkSettings settings, BooleanSupplier restoredFromStop)
    implements Committer<KafkaCommittable> {
  private static final Logger LOG = LoggerFactory.getLogger(CheckedCommitter.class);
  private static final String ABORTED =
      "Kafka aborted transaction %s of topic %s, which held the records of a completed"
          + " checkpoint: it outlasted 'properties.transaction.timeout.ms', or another sink has"
          + " the same 'sink.transactional-id-prefix'. Restore an earlier savepoint or, to go on"
          + " without these records, set '%s' to false.";
  private static final String UNKNOWN =
      "Kafka no longer knows transaction %s of topic %s, so the last records before the restored"
          + " checkpoint may be missing: it is older than the brokers' 'transactional.id.expiration.ms',"
          + " or another job has used its id. To go on all the same, set '%s' to false.";

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    committer.commit(
        requests.stream().<CommitRequest<KafkaCommittable>>map(r -> new Checked(r, this)).toList());
  }

  @Override
  public void close() throws Exception {
    committer.close();
  }

  private void settle(CommitRequest<KafkaCommittable> request, Throwable refusal) {
    KafkaCommittable transaction = request.getCommittable();
    String id = transaction.getTransactionalId();
    Fate fate;
    try (Cluster cluster = Cluster.connect(settings.client())) {
      fate =
          Fate.of(
              transaction,
              cluster.lastTransaction(id).orElse(null),
              settings.transactionNaming() == TransactionNamingStrategy.POOLING,
              cluster::raisesEpochs);
    }
    if (fate == Fate.COMMITTED || (fate == Fate.UNKNOWN && restoredFromStop.getAsBoolean())) {
      LOG.warn("Nothing is lost: the refused transaction {} had been committed before", id);
      request.signalAlreadyCommitted();
    } else if (fate == Fate.REUSED || !settings.failOnDataLoss()) {
      request.signalFailedWithKnownReason(refusal);
    } else {
      throw new DataLossException(
          (fate == Fate.ABORTED ? ABORTED : UNKNOWN)
              .formatted(id, settings.topics(), KafkaOptions.SINK_FAIL_ON_DATA_LOSS.key()));
    }
  }

  private record Checked(CommitRequest<KafkaCommittable> request, CheckedCommitter owner)
      implements CommitRequest<KafkaCommittable> {
    @Override
    public void signalFailedWithKnownReason(Throwable refusal) {
      owner.settle(request, refusal);
    }

    @Override
    public KafkaCommittable getCommittable() {
      return request.getCommittable();
    }

    @Override
    public int getNumberOfRetries() {
      return request.getNumberOfRetries();
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable reason) {
      // Kafka has forgotten the id, so each restart would fail in the same way.
      if (ExceptionUtils.findThrowable(reason, InvalidPidMappingException.class).isPresent()) {
        owner.settle(request, reason);
      } else {
        request.signalFailedWithUnknownReason(reason);
      }
    }

    @Override
    public void retryLater() {
      request.retryLater();
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable transaction) {
      request.updateAndRetryLater(transaction);
    }

    @Override
    public void signalAlreadyCommitted() {
      request.signalAlreadyCommitted();
    }
  }
}
