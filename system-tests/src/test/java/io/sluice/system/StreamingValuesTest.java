package io.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** VALUES ends, so the sinks that commit take it in streaming mode without checkpoints. */
class StreamingValuesTest {
  @Test
  void intoFiles(@TempDir Path folder) {
    Sql sql =
        Sql.streaming()
            .run("CREATE TABLE t (id INT) WITH ('connector' = 'csv-table', 'path' = '%s')", folder)
            .run("INSERT INTO t VALUES (1), (2)")
            .run("INSERT INTO t SELECT id + step FROM t, (VALUES (10)) AS v(step)");

    assertThat(sql.lines("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2", "11", "12");
  }

  @Test
  void intoATransaction() {
    LocalKafka kafka = LocalKafka.shared();
    String topic = kafka.newTopic("values", 1);
    Sql.streaming()
        .run(
            """
            CREATE TABLE t (id INT) WITH ('connector' = 'kafka-table', 'topic' = '%s',
              'properties.bootstrap.servers' = '%s', 'format' = 'json',
              'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%1$s')""",
            topic, kafka.bootstrapServers())
        .run("INSERT INTO t VALUES (1), (2)");

    assertThat(kafka.values(topic)).containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2}");
  }
}
