package io.sluice.kafka.once;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.kafka.sink.internal.TransactionalIdFactory;
import org.apache.kafka.clients.admin.TransactionState;

/** Asks the brokers what became of a sink's transactions. */
@Internal
public final class Transactions {
  private static final Set<TransactionState> ABORTED =
      Set.of(TransactionState.PREPARE_ABORT, TransactionState.COMPLETE_ABORT);

  private Transactions() {}

  /**
   * Whether a transaction for one of these checkpoints was aborted. The sink must have one writer
   * and incrementing ids. Brokers before Kafka 3 cannot say.
   */
  public static boolean anyAborted(
      Map<String, String> tableOptions, String prefix, long first, long last) {
    try (Cluster cluster = Cluster.connect(ClientSettings.of(tableOptions))) {
      return LongStream.rangeClosed(first, last)
          .mapToObj(
              checkpoint -> TransactionalIdFactory.buildTransactionalId(prefix, 0, checkpoint))
          .flatMap(id -> cluster.lastTransaction(id).stream())
          .anyMatch(transaction -> ABORTED.contains(transaction.state()));
    }
  }
}
