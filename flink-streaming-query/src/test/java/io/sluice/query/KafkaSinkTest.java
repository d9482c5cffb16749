package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.localkafka.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaSinkTest {
  @TempDir Path state;
  private final Orders orders = Orders.create();
  private final String out = KAFKA.newTopic("out", 1);

  private StreamingQuery query(String sql, String... settings) {
    return orders
        .query(sql, settings)
        .topic(out)
        .brokers(KAFKA.bootstrapServers())
        .checkpointLocation(state.toString());
  }

  @Test
  void aMicrobatchWritesEachKeysLastChange() throws Exception {
    String sql =
        "SELECT SUM(amount) AS total, shop FROM orders GROUP BY shop HAVING SUM(amount) < 10";
    orders.send(0, "a 1", "null 5").send(1, "a 2", "b 1");
    runUntilRead(4, query(sql, "parallelism.default", "2").outputMode(OutputMode.UPDATE));
    assertThat(Readers.topic(out))
        .containsExactlyInAnyOrder(
            "{shop:a}={total:3,shop:a}",
            "{shop:null}={total:5,shop:null}",
            "{shop:b}={total:1,shop:b}");

    orders.send(0, "b 20");
    once(query(sql).outputMode(OutputMode.UPDATE));
    assertThat(Readers.topic(out)).hasSize(4).endsWith("{shop:b}=null");
  }

  @Test
  void continuousUpdatesASingleRowUnderAConstantKey() throws Exception {
    orders.send(0, "a 1");
    StreamingQuery sum =
        query("SELECT SUM(amount) AS total FROM orders").outputMode(OutputMode.UPDATE);
    try (RunningQuery running = sum.trigger(Trigger.CONTINUOUS, Duration.ofMillis(200)).start()) {
      await(() -> !Readers.topic(out).isEmpty() || running.awaitTermination(Duration.ZERO));
      orders.send(0, "b 2");
      await(() -> Readers.topic(out).size() >= 2 || running.awaitTermination(Duration.ZERO));
    }
    assertThat(Readers.topic(out)).containsExactly("{_key:all}={total:1}", "{_key:all}={total:3}");
  }

  @Test
  void rowsOfATransactionThatTimedOutAfterItsCheckpointAreWrittenAgain() throws Exception {
    String sql = "SELECT amount FROM orders";
    orders.send(0, "a 1");
    once(query(sql));

    orders.send(0, "a 2");
    RunningQuery killed = query(sql).trigger(Trigger.MICROBATCH, Duration.ofMinutes(10)).start();
    await(() -> killed.progress().recordsRead() == 1);
    Orders.saveWithoutCommitting(killed, state);
    killed.job().cancel();
    assertThatThrownBy(killed::awaitTermination).isInstanceOf(ExecutionException.class);
    abortOpenTransaction(Files.readAllLines(state.resolve("query")).get(1));

    orders.send(0, "a 3");
    once(query(sql));
    assertThat(Readers.topic(out))
        .containsExactly("null={amount:1}", "null={amount:2}", "null={amount:3}");
    assertThat(once(query(sql)).recordsRead()).isZero();
  }

  @Test
  void aStoppedQueryGoesOnOnceKafkaHasForgottenItsTransaction() throws Exception {
    String sql = "SELECT amount FROM orders";
    orders.send(0, "a 1");
    once(query(sql));
    orders.send(0, "a 2");

    // Another cluster knows the transaction no better than this one would after a week.
    try (LocalKafka other = LocalKafka.start()) {
      other.createTopic(out, 1, Map.of());
      once(query(sql).brokers(other.bootstrapServers()));
      assertThat(other.values(out)).containsExactly("{\"amount\":2}");
    }
  }

  private static void abortOpenTransaction(String queryId) throws Exception {
    String id =
        KAFKA.admin().listTransactions().all().get().stream()
            .filter(
                open ->
                    open.transactionalId().contains(queryId)
                        && open.state() == TransactionState.ONGOING)
            .findFirst()
            .orElseThrow()
            .transactionalId();
    // Taking the id over aborts its transaction, and the one begun here ends as a time-out does.
    try (var producer = KAFKA.newProducer(Map.of("transactional.id", id))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(KAFKA.newTopic("other", 1), new byte[0])).get();
      producer.abortTransaction();
    }
  }

  private static void runUntilRead(int records, StreamingQuery query) throws Exception {
    try (RunningQuery running = query.trigger(Trigger.MICROBATCH, Duration.ofMinutes(10)).start()) {
      await(
          () ->
              running.progress().recordsRead() == records
                  || running.awaitTermination(Duration.ZERO));
    }
  }
}
