package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.query.state.Folders;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every build must resume from the stored location. Add one for a new layout; never remake one. */
class StoredLocationTest {
  @TempDir Path folder;

  /** It was left by one {@code once} run of this query over the orders a 1, b 2 and a 4. */
  @Test
  void aLocationOfLayout1Resumes() throws Exception {
    FileUtils.copy(
        Folders.absolute("src/test/resources/locations/layout-1"),
        Folders.absolute(folder + "/state"),
        false);
    KAFKA.createTopic("stored_orders", 3, Map.of());
    // These stand where the first three stood, so the totals show if one of them is read.
    Orders orders = new Orders("stored_orders").send(0, "old 0", "old 0").send(1, "old 0");
    orders.send(0, "a 10").send(2, "c 3");

    Orders.once(
        orders
            .query(Orders.TOTALS)
            .sink(SinkType.JSON)
            .outputMode(OutputMode.COMPLETE)
            .path(folder + "/out")
            .checkpointLocation(folder + "/state"));

    assertThat(Readers.read(SinkType.JSON, folder.resolve("out")))
        .containsExactly("a, 15", "b, 2", "c, 3");
  }
}
