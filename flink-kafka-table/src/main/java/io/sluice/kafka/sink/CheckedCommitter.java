package io.sluice.kafka.sink;

import io.sluice.kafka.KafkaOptions;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.DataLossException;
import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's Kafka committer, which only logs that a transaction was refused, and goes on without its
 * records. Kafka 4 refuses a second commit in the same words, so this asks what became of it.
 */
record CheckedCommitter(Committer<KafkaCommittable> committer, SinkSettings settings)
    implements Committer<KafkaCommittable> {
  private static final Logger LOG = LoggerFactory.getLogger(CheckedCommitter.class);

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    committer.commit(
        requests.stream()
            .<CommitRequest<KafkaCommittable>>map(r -> new Checked(r, settings))
            .toList());
  }

  @Override
  public void close() throws Exception {
    committer.close();
  }

  private record Checked(CommitRequest<KafkaCommittable> request, SinkSettings settings)
      implements CommitRequest<KafkaCommittable> {
    @Override
    public void signalFailedWithKnownReason(Throwable refusal) {
      KafkaCommittable transaction = request.getCommittable();
      String id = transaction.getTransactionalId();
      TransactionState state;
      try (Cluster cluster = Cluster.connect(settings.client())) {
        state = cluster.transactionState(id, transaction.getProducerId());
      }
      if (state == TransactionState.PREPARE_COMMIT || state == TransactionState.COMPLETE_COMMIT) {
        LOG.warn("Nothing is lost: the refused transaction {} had been committed before", id);
        request.signalAlreadyCommitted();
        return;
      }
      // After a restore, a pooled id may stand for a later transaction than this one.
      boolean aborted =
          transaction.getProducer().isPresent()
              || (settings.transactionNaming() != TransactionNamingStrategy.POOLING
                  && (state == TransactionState.PREPARE_ABORT
                      || state == TransactionState.COMPLETE_ABORT));
      if (aborted && settings.failOnDataLoss()) {
        throw new DataLossException(
            ("Kafka aborted transaction %s of topic %s, which held the records of a completed"
                    + " checkpoint: it outlasted 'properties.transaction.timeout.ms', or another sink has"
                    + " the same 'sink.transactional-id-prefix'. Restore an earlier savepoint or, to go on"
                    + " without these records, set '%s' to false.")
                .formatted(id, settings.topics(), KafkaOptions.SINK_FAIL_ON_DATA_LOSS.key()));
      }
      request.signalFailedWithKnownReason(refusal);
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
      request.signalFailedWithUnknownReason(reason);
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
