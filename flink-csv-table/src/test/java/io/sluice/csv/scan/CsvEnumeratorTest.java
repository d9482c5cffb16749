package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.Csv;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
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
    saveLongAgo("a.csv", "1\n");
    CsvSource source = source().untilNow();
    PendingSplitsCheckpoint<FileSourceSplit> state =
        drain(source, started(source.createEnumerator(context())));
    saveLongAgo("b.csv", "2\n");
    state = drain(source, started(source.restoreEnumerator(context(), state)));
    drain(source, started(source.restoreEnumerator(context(), state)));

    assertThat(events).containsExactly("a.csv", "end", "b.csv", "end", "end");
    assertThat(source.getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
  }

  @Test
  void aRunUntilNowLeavesAFileThatIsStillGrowingToTheNext() throws Exception {
    saveJustNow("growing.csv", "1\n");
    saveJustNow("whole.csv", "1\n");
    CsvSource source = source().untilNow();
    CsvEnumerator first = source.createEnumerator(context());
    first.start();
    first.handleSplitRequest(0, null);
    assertThat(events).isEmpty();

    saveJustNow("growing.csv", "1\n2\n");
    discover.run();
    PendingSplitsCheckpoint<FileSourceSplit> state = drain(source, first);
    saveLongAgo("growing.csv", "1\n2\n3\n");
    drain(source, started(source.restoreEnumerator(context(), state)));

    assertThat(events).containsExactly("whole.csv", "end", "growing.csv", "end");
  }

  @Test
  void aWatchedFileWaitsUntilItStopsGrowingAndMustThenStayAsItIs() throws Exception {
    saveJustNow("a.csv", "1");
    CsvEnumerator enumerator = source("source.monitor-interval", "1 s").createEnumerator(context());
    enumerator.start();
    enumerator.handleSplitRequest(0, null);
    for (String text : List.of("", "", "1\n", "1\n2\n")) {
      saveJustNow("a.csv", text);
      discover.run();
    }
    assertThat(events).isEmpty();
    discover.run();
    assertThat(events).containsExactly("a.csv");

    saveJustNow("a.csv", "1\n2\n3\n");
    assertThatThrownBy(discover::run)
        .rootCause()
        .hasMessageContainingAll("FILE_CHANGED", "a.csv", "4 bytes", "6 bytes");
  }

  @Test
  void aFileThatChangedBetweenRunsIsRefusedUnlessTheLossIsAccepted() throws Exception {
    saveLongAgo("a.csv", "1\n");
    CsvSource source = source();
    PendingSplitsCheckpoint<FileSourceSplit> state =
        drain(source, started(source.createEnumerator(context())));
    saveJustNow("a.csv", "2\n");

    for (CsvSource next : List.of(source, source.untilNow())) {
      assertThatThrownBy(() -> started(next.restoreEnumerator(context(), state)))
          .hasMessageContainingAll("FILE_CHANGED", "scan.fail-on-data-loss");
    }
    PendingSplitsCheckpoint<FileSourceSplit> accepted =
        drain(
            source,
            started(source("scan.fail-on-data-loss", "false").restoreEnumerator(context(), state)));
    drain(source, started(source.restoreEnumerator(context(), accepted)));
    assertThat(events).containsExactly("a.csv", "end", "end", "end");
  }

  private void saveLongAgo(String name, String text) throws IOException {
    Files.setLastModifiedTime(
        Csv.save(folder.resolve(name), text), FileTime.fromMillis(86_400_000));
  }

  /** With a time that is still recent however slowly the test runs. */
  private void saveJustNow(String name, String text) throws IOException {
    Files.setLastModifiedTime(
        Csv.save(folder.resolve(name), text),
        FileTime.from(Instant.now().plus(Duration.ofDays(1))));
  }

  private static CsvEnumerator started(CsvEnumerator enumerator) {
    enumerator.start();
    return enumerator;
  }

  private CsvSource source(String... options) {
    ScanSpec spec = new Csv(folder, "n INT", options).spec(folder);
    return new CsvSource(spec, ScanPlan.of(spec.table().type()), null);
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
