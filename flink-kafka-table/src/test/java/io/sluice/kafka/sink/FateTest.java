package io.sluice.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.Set;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FateTest {
  /** The restored transaction has producer 7 and epoch 10. */
  @ParameterizedTest
  @CsvSource({
    "COMPLETE_COMMIT, 7, 11, false, true,  COMMITTED",
    "COMPLETE_ABORT,  7, 11, false, false, ABORTED",
    "EMPTY,           7, 12, false, true,  UNKNOWN",
    "COMPLETE_COMMIT, 8,  1, false, true,  UNKNOWN",
    "COMPLETE_ABORT,  7, 11, true,  true,  ABORTED",
    "COMPLETE_ABORT,  7, 13, true,  true,  REUSED",
    "ONGOING,         7, 12, true,  true,  REUSED",
    "COMPLETE_ABORT,  7, 11, true,  false, REUSED"
  })
  void followsFromTheLastTransactionOfItsId(
      TransactionState state, long producer, int epoch, boolean pooled, boolean raises, Fate fate) {
    TransactionDescription last =
        new TransactionDescription(1, state, producer, epoch, 1000, OptionalLong.empty(), Set.of());
    KafkaCommittable restored = new KafkaCommittable(7, (short) 10, "id", null);

    assertThat(Fate.of(restored, last, pooled, () -> raises)).isEqualTo(fate);
  }
}
