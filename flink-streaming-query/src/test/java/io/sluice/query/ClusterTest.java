package io.sluice.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.Ports;
import io.sluice.testing.ListeningPorts;
import io.sluice.testing.RestApi;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The cluster that a query starts in its own process. */
class ClusterTest {
  private final CompletableFuture<String> firstRows = new CompletableFuture<>();
  private final StreamingQuery endless =
      StreamingQuery.sql(
              "CREATE TABLE t (a INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10'); TABLE t")
          .console(firstRows::complete);

  @Test
  void itListensOnNoPort() throws Exception {
    Set<Integer> before = ListeningPorts.of(ProcessHandle.current());
    try (RunningQuery unused = endless.start()) {
      firstRows.get();

      assertThat(ListeningPorts.of(ProcessHandle.current())).isSubsetOf(before);
    }
  }

  @Test
  void itServesFlinksRestApiIfAskedTo() throws Exception {
    int port = Ports.free();
    try (RunningQuery unused = endless.config("rest.port", "" + port).start()) {
      assertThat(new RestApi(port).get("/jobs").get("jobs")).hasSize(1);
    }
  }
}
