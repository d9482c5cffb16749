package io.sluice.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  @Test
  void itCountsLateRowsAndSkippedRecordsWhileTheQueryRuns() throws Exception {
    String topic = Orders.KAFKA.newTopic("late", 1);
    Orders orders = new Orders(topic).send(0, "a 1", "a 100", "a 2", "a 3", "a 4", "a \"many\"");
    String windows =
        """
        SELECT COUNT(*) FROM (
          SELECT * FROM orders /*+ OPTIONS('scan.on-error' = 'skip', 'scan.watermark.emit.strategy' = 'on-event') */
        ) GROUP BY TUMBLE(at_time, INTERVAL '10' SECOND)""";

    RunningQuery query = orders.query(windows).console(table -> {}).start();
    try (query) {
      Orders.await(
          () -> query.progress().lateRows() == 3 && query.progress().skippedRecords() == 1);
    }

    assertThat(query.progress().describe(Instant.now())).endsWith(" | 3 late | 1 skipped");
  }

  @Test
  void itNamesNeitherIfThereAreNone() {
    assertThat(new Progress(1200, 0, OptionalLong.of(3), Optional.empty()).describe(Instant.now()))
        .isEqualTo("1,200 records read | 0/s | lag 3 | last checkpoint none yet");
  }
}
