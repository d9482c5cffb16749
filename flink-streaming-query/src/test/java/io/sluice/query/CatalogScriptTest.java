package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static io.sluice.query.Orders.once;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts that read through the catalogs, with no DDL. */
class CatalogScriptTest {
  @TempDir Path folder;

  private static ProducerRecord<byte[], byte[]> at(String topic, int second) {
    return new ProducerRecord<>(topic, 0, second * 1000L, null, "{\"shop\":1}".getBytes(UTF_8));
  }

  @Test
  void theWatermarkClosesWindowsAndALookupFileIsJoined() throws Exception {
    String topic = KAFKA.newTopic("visits", 2, Map.of("retention.ms", "-1"));
    String out = KAFKA.newTopic("out", 1);
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(data.resolve("shops.csv"), "id,town\n1,Oslo\n");
    StreamingQuery query =
        StreamingQuery.sql(
                """
                SELECT town, n FROM files.csv.shops JOIN (
                  SELECT shop, COUNT(*) AS n FROM TUMBLE(TABLE typed.%s, DESCRIPTOR(_timestamp), INTERVAL '10' SECOND)
                  GROUP BY shop, window_start, window_end) ON shop = id"""
                    .formatted(topic))
            .kafka(KAFKA.bootstrapServers())
            .csv(data)
            .watermark(Duration.ofSeconds(5))
            .topic(out)
            .checkpointLocation(folder + "/state");

    KAFKA.send(List.of(at(topic, 1), at(topic, 14)));
    once(query);
    assertThat(KAFKA.values(out)).isEmpty();
    KAFKA.send(List.of(at(topic, 9), at(topic, 16)));
    once(query);
    assertThat(Readers.topic(out)).containsExactly("null={town:Oslo,n:2}");
  }

  @Test
  void aFolderOfTheCatalogIsWatched() throws Exception {
    Path sales = Files.createDirectories(folder.resolve("data/sales"));
    Files.writeString(sales.resolve("a.csv"), "amount\n1\n");
    StringBuffer screen = new StringBuffer();
    StreamingQuery sum =
        StreamingQuery.sql("SELECT SUM(amount) FROM sales").csv(folder.resolve("data"));
    try (RunningQuery running =
        sum.outputMode(OutputMode.COMPLETE).console(screen::append).start()) {
      Files.move(
          Files.writeString(folder.resolve("b.csv"), "amount\n41\n"), sales.resolve("b.csv"));
      Orders.await(() -> screen.indexOf("| 42 ") >= 0 || running.awaitTermination(Duration.ZERO));
    }
    assertThat(screen).contains("| 42 ");
  }
}
