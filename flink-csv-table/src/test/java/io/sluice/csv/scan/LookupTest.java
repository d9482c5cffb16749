package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.connector.source.lookup.FullCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.cache.trigger.CacheReloadTrigger;
import org.apache.flink.util.function.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How and when the table of a lookup join is loaded. */
class LookupTest {
  private static final int ROWS = 200_000;

  @TempDir Path folder;

  @Test
  void eachLoadIsOfOneVersionOfAFileThatIsBeingReplaced() throws Exception {
    replace(0);
    CompletableFuture<Void> replacing =
        CompletableFuture.runAsync(
            ThrowingRunnable.unchecked(
                () -> {
                  for (int version = 1; version < 10; version++) {
                    replace(version);
                    Thread.sleep(10);
                  }
                }));
    do {
      assertThat(load()).hasSize(1);
    } while (!replacing.isDone());
    replacing.get();

    assertThat(load()).containsExactly(9);
  }

  @Test
  void aFaultInAFileThatStaysAsItIsFailsTheLoad() {
    Csv.save(folder.resolve("a.csv"), "1\nmany\n");
    assertThatThrownBy(this::load).hasMessageContaining("BAD_VALUE");
  }

  @Test
  void aTimedTableIsLoadedAtTheStartAndAtItsTimeOfDay() throws Exception {
    // A machine that is too slow to start the trigger before that time gets a later one.
    boolean reloaded = false;
    for (long lead = 1; !reloaded && lead < 100; lead *= 4) {
      reloaded =
          loadsTwiceWithin(lead + 2, OffsetTime.now(ZoneOffset.ofHours(5)).plusSeconds(lead));
    }
    assertThat(reloaded).isTrue();
  }

  private boolean loadsTwiceWithin(long seconds, OffsetTime time) throws Exception {
    Map<String, String> options =
        Map.of(
            "lookup.full-cache.reload-strategy",
            "TIMED",
            "lookup.full-cache.timed-reload.iso-time",
            time.toString());
    FullCachingLookupProvider provider =
        (FullCachingLookupProvider)
            new CsvTableSource(spec(), Configuration.fromMap(options))
                .getLookupRuntimeProvider(null);
    Semaphore loads = new Semaphore(0);
    try (CacheReloadTrigger trigger = provider.getCacheReloadTrigger()) {
      trigger.open(
          new CacheReloadTrigger.Context() {
            @Override
            public long currentProcessingTime() {
              return System.currentTimeMillis();
            }

            @Override
            public long currentWatermark() {
              return Long.MIN_VALUE;
            }

            @Override
            public CompletableFuture<Void> triggerReload() {
              loads.release();
              return CompletableFuture.completedFuture(null);
            }
          });
      return loads.tryAcquire(2, seconds, TimeUnit.SECONDS);
    }
  }

  /** Each version has a size of its own, since two may be saved within one tick of the clock. */
  private void replace(int version) throws IOException {
    Path next = Csv.save(folder.resolve(".next"), (version + "\n").repeat(ROWS + version));
    Files.move(next, folder.resolve("a.csv"), StandardCopyOption.ATOMIC_MOVE);
  }

  private ScanSpec spec() {
    return new Csv(folder, "n INT").spec(folder.resolve("a.csv"));
  }

  private Set<Integer> load() throws IOException {
    LookupScan scan = new LookupScan(spec(), ScanPlan.of(spec().table().type()));
    scan.open(new GenericInputSplit(0, 1));
    Set<Integer> values = new HashSet<>();
    while (!scan.reachedEnd()) {
      values.add(scan.nextRecord(null).getInt(0));
    }
    return values;
  }
}
