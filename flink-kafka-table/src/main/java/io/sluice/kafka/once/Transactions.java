package io.sluice.kafka.once;

import io.sluice.kafka.client.ClientSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.kafka.sink.internal.TransactionalIdFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTransactionsResult;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;

/** Asks the brokers what became of a sink's transactions. */
@Internal
public final class Transactions {
  private static final Set<TransactionState> ABORTED =
      Set.of(TransactionState.PREPARE_ABORT, TransactionState.COMPLETE_ABORT);

  private Transactions() {}

  /**
   * Whether a transaction for one of these checkpoints was aborted. The sink must have one writer
   * and incrementing ids.
   */
  public static boolean anyAborted(
      Map<String, String> tableOptions, String prefix, long first, long last) throws IOException {
    List<String> ids =
        LongStream.rangeClosed(first, last)
            .mapToObj(
                checkpoint -> TransactionalIdFactory.buildTransactionalId(prefix, 0, checkpoint))
            .toList();
    ClientSettings client = ClientSettings.of(tableOptions);
    try (Admin admin = Admin.create(client.toProperties())) {
      DescribeTransactionsResult replies = admin.describeTransactions(ids);
      for (String id : ids) {
        try {
          if (ABORTED.contains(
              replies.description(id).toCompletionStage().toCompletableFuture().join().state())) {
            return true;
          }
        } catch (CompletionException e) {
          if (!(e.getCause() instanceof TransactionalIdNotFoundException)) {
            throw new IOException(
                client + " did not say what became of the transaction " + id, e.getCause());
          }
        }
      }
    }
    return false;
  }
}
