package io.sluice.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.SharedCluster;
import io.sluice.testing.Sql;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic of orders, with three partitions, and queries of it as the table {@code orders}. */
record Orders(String topic) {
  static final LocalKafka KAFKA = LocalKafka.shared();
  static final String TOTALS = "SELECT shop, SUM(amount) AS total FROM orders GROUP BY shop";

  static Orders create() {
    return new Orders(KAFKA.newTopic("orders", 3));
  }

  /**
   * Sends orders, each a shop and an amount; the amount is also the second at which it happened.
   */
  Orders send(int partition, String... orders) {
    KAFKA.send(Arrays.stream(orders).map(order -> record(partition, order)).toList());
    return this;
  }

  ProducerRecord<byte[], byte[]> record(int partition, String order) {
    String[] parts = order.split(" ");
    String shop = parts[0].equals("null") ? "null" : '"' + parts[0] + '"';
    return new ProducerRecord<>(
        topic,
        partition,
        null,
        "{\"shop\":%s,\"amount\":%s}".formatted(shop, parts[1]).getBytes(UTF_8));
  }

  String ddl() {
    return """
        CREATE TEMPORARY TABLE orders (
          shop STRING, amount INT, at_time AS TO_TIMESTAMP_LTZ(amount * 1000, 3), WATERMARK FOR at_time AS at_time
        ) WITH ('connector' = 'kafka-table', 'topic' = '%s', 'format' = 'json', 'properties.bootstrap.servers' = '%s',
          'properties.fetch.max.wait.ms' = '50')"""
        .formatted(topic, KAFKA.bootstrapServers());
  }

  /** On the shared cluster, with Flink's settings as key, value, key, value. */
  StreamingQuery query(String sql, String... settings) {
    return StreamingQuery.of(Sql.streaming(settings).run(ddl()).tables().sqlQuery(sql));
  }

  static Progress once(StreamingQuery query) throws Exception {
    RunningQuery running = query.trigger(Trigger.ONCE).start();
    running.awaitTermination();
    return running.progress();
  }

  /**
   * Leaves what a kill just after a savepoint would: stored state, and output not yet committed.
   */
  static void saveWithoutCommitting(RunningQuery query, Path location) throws Exception {
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), query.job().getJobID(), false);
    query
        .job()
        .triggerSavepoint(
            location.resolve("state").toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
  }

  static void await(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(120);
    while (!condition.call()) {
      assertThat(Instant.now()).as("the time for a condition to come true").isBefore(deadline);
      Thread.sleep(20);
    }
  }
}
