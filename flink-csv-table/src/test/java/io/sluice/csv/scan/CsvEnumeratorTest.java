package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.Csv;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run does with the state that an earlier one stored. */
class CsvEnumeratorTest {
  @TempDir Path folder;

  private final List<String> events = new ArrayList<>();
  private Runnable discover = () -> {};

  @Test
  void eachRunUntilNowTakesOnlyTheFilesThatAreNew() throws Exception {
    Csv.save(folder.resolve("a.csv"), "1\n");
    CsvSource source = source();
    PendingSplitsCheckpoint<FileSourceSplit> state =
        drain(source, source.createEnumerator(context()));
    Csv.save(folder.resolve("b.csv"), "2\n");
    state = drain(source, source.untilNow().restoreEnumerator(context(), state));
    drain(source, source.untilNow().restoreEnumerator(context(), state));

    assertThat(events).containsExactly("a.csv", "end", "b.csv", "end", "end");
    assertThat(source.untilNow().getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
  }

  @Test
  void aWatchedFileWaitsUntilItStopsGrowing() throws Exception {
    Csv.save(folder.resolve("a.csv"), "1")
        .toFile()
        .setLastModified(System.currentTimeMillis() + 60_000);
    CsvEnumerator enumerator = source("source.monitor-interval", "1 s").createEnumerator(context());
    enumerator.start();
    enumerator.handleSplitRequest(0, null);
    for (String text : List.of("", "", "1\n", "1\n2\n")) {
      Csv.save(folder.resolve("a.csv"), text)
          .toFile()
          .setLastModified(System.currentTimeMillis() + 60_000);
      discover.run();
    }
    assertThat(events).isEmpty();
    discover.run();
    assertThat(events).containsExactly("a.csv");
  }

  private CsvSource source(String... options) {
    ScanSpec spec = new Csv(folder, "n INT", options).spec(folder);
    return new CsvSource(spec, ScanPlan.of(spec.table().type()));
  }

  private PendingSplitsCheckpoint<FileSourceSplit> drain(CsvSource source, CsvEnumerator enumerator)
      throws IOException {
    do {
      enumerator.handleSplitRequest(0, null);
    } while (!events.get(events.size() - 1).equals("end"));
    var serializer = source.getEnumeratorCheckpointSerializer();
    return serializer.deserialize(
        serializer.getVersion(), serializer.serialize(enumerator.snapshotState(1)));
  }

  @SuppressWarnings("unchecked")
  private SplitEnumeratorContext<FileSourceSplit> context() {
    return (SplitEnumeratorContext<FileSourceSplit>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SplitEnumeratorContext.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "currentParallelism" -> 1;
                  case "registeredReaders" -> Map.of(0, new ReaderInfo(0, "here"));
                  case "signalNoMoreSplits" -> events.add("end");
                  case "assignSplits" ->
                      events.add(
                          ((SplitsAssignment<FileSourceSplit>) arguments[0])
                              .assignment()
                              .get(0)
                              .get(0)
                              .path()
                              .getName());
                  case "callAsync" ->
                      discover =
                          () ->
                              call(
                                  (Callable<Object>) arguments[0],
                                  (BiConsumer<Object, Throwable>) arguments[1]);
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }

  private static void call(Callable<Object> listing, BiConsumer<Object, Throwable> handler) {
    try {
      handler.accept(listing.call(), null);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
