package io.sluice.kafka.sink;

import java.util.function.BooleanSupplier;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.jspecify.annotations.Nullable;

/** What became of a transaction whose commit Kafka has refused. */
enum Fate {
  COMMITTED,
  ABORTED,
  /** Its pooled id has gone on to a later transaction, as it does after a commit. */
  REUSED,
  UNKNOWN;

  /**
   * @param last what Kafka has under the transaction's id, if anything
   * @param raisesEpochs whether the cluster raises a producer's epoch as each transaction ends
   */
  static Fate of(
      KafkaCommittable refused,
      @Nullable TransactionDescription last,
      boolean pooled,
      BooleanSupplier raisesEpochs) {
    TransactionState state =
        last != null && last.producerId() == refused.getProducerId() ? last.state() : null;
    if (state == TransactionState.PREPARE_COMMIT || state == TransactionState.COMPLETE_COMMIT) {
      return COMMITTED;
    } else if (refused.getProducer().isPresent()) {
      // Not restored, so nothing else can have committed it.
      return ABORTED;
    } else if (last == null) {
      return UNKNOWN;
    }
    boolean aborted =
        state == TransactionState.PREPARE_ABORT || state == TransactionState.COMPLETE_ABORT;
    if (!pooled) {
      return aborted ? ABORTED : UNKNOWN;
    }
    // A commit, the id's next use and that one's abort would have raised the epoch by three.
    boolean same = last.producerEpoch() < refused.getEpoch() + 3;
    return aborted && same && raisesEpochs.getAsBoolean() ? ABORTED : REUSED;
  }
}
