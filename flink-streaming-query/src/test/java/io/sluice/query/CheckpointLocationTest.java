package io.sluice.query;

import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointLocationTest {
  private static final String AMOUNTS = "SELECT amount FROM orders";

  @TempDir Path folder;
  private final Orders orders = Orders.create().send(0, "a 1");

  private StreamingQuery toJson(StreamingQuery query) {
    return query.sink(SinkType.JSON).path(folder + "/out").checkpointLocation(folder + "/state");
  }

  @Test
  void aSavepointWhoseFilesWereNeverCommittedIsResumedExactly() throws Exception {
    RunningQuery killed =
        toJson(orders.query(AMOUNTS)).trigger(Trigger.MICROBATCH, Duration.ofHours(1)).start();
    await(() -> killed.progress().recordsRead() == 1);
    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS))))
        .hasMessageContaining("Another run is using");

    Orders.saveWithoutCommitting(killed, folder.resolve("state"));
    orders.send(0, "a 2");
    await(() -> killed.progress().recordsRead() == 2);
    killed.job().cancel();
    assertThatThrownBy(killed::awaitTermination).isInstanceOf(ExecutionException.class);
    Files.writeString(
        Files.createDirectory(folder.resolve("state/state/savepoint-cut"))
            .resolve("._metadata.inprogress.1"),
        "x");
    assertThat(Readers.visibleFiles(folder.resolve("out"))).isEmpty();

    once(toJson(orders.query(AMOUNTS)));
    assertThat(Readers.read(SinkType.JSON, folder.resolve("out")))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(folder.resolve("out")).isDirectoryNotContaining("glob:**inprogress*");
    assertThat(folder.resolve("state/state/savepoint-cut")).doesNotExist();
  }

  @Test
  void onlyTheSameQueryResumesAndOldStateIsDeleted() throws Exception {
    for (String spelling :
        List.of(AMOUNTS, "select `amount`\n from orders -- again", AMOUNTS, AMOUNTS)) {
      once(toJson(orders.query(spelling)));
    }
    assertThat(Readers.read(SinkType.JSON, folder.resolve("out"))).containsExactly("1");
    assertThat(Readers.visibleFiles(folder.resolve("state/state"))).hasSize(3);

    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS + " WHERE amount > 5"))))
        .hasMessageContainingAll("does not fit the state", "where=[>(amount, 5)]", "new location");
    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS)).sink(SinkType.ORC)))
        .hasMessageContainingAll("stored: Output(json, append)", "now:    Output(orc, append)");
    Orders other = Orders.create();
    assertThatThrownBy(() -> once(toJson(other.query(AMOUNTS))))
        .hasMessageContainingAll("topic=" + orders.topic(), "topic=" + other.topic());

    Files.writeString(
        Readers.visibleFiles(folder.resolve("state/state")).get(0).resolve("_metadata"), "damaged");
    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS))))
        .hasMessageContainingAll("Could not read", "_metadata");
  }

  @Test
  void aFailedQueryWithNoStateYetCanBeCorrected() throws Exception {
    assertThatThrownBy(() -> once(toJson(orders.query("SELECT CAST(shop AS INT) FROM orders"))))
        .hasRootCauseInstanceOf(NumberFormatException.class);
    assertThat(once(toJson(orders.query(AMOUNTS))).recordsRead()).isEqualTo(1);
  }

  @Test
  void otherFoldersAndLayoutsAreRefused() throws Exception {
    Path state = Files.createDirectory(folder.resolve("state"));
    Files.writeString(state.resolve("thesis.txt"), "");
    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS))))
        .hasMessageContaining("holds other files");
    Files.writeString(state.resolve("query"), "Sluice checkpoint location, layout 2\n");
    assertThatThrownBy(() -> once(toJson(orders.query(AMOUNTS))))
        .hasMessageContaining("not written by this version");
  }
}
