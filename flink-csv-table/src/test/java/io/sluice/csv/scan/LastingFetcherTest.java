package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.csv.read.RawRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.Path;
import org.junit.jupiter.api.Test;

class LastingFetcherTest {
  @Test
  void oneFetcherReadsEverySplitAndEndsAfterTheLast() throws Exception {
    AtomicInteger started = new AtomicInteger();
    LastingFetcher fetcher =
        new LastingFetcher(
            () -> {
              started.incrementAndGet();
              return new EmptySplits();
            },
            new Configuration());
    try {
      for (int i = 0; i < 50; i++) {
        fetcher.addSplits(List.of(new FileSourceSplit("split" + i, new Path("file"), 0, 0, 0, 0)));
        while (fetcher.getQueue().poll() == null) {
          fetcher.getQueue().getAvailabilityFuture().get();
        }
        assertThat(fetcher.maybeShutdownFinishedFetchers()).isFalse();
      }
      fetcher.endOnceIdle();
      while (!fetcher.maybeShutdownFinishedFetchers()) {
        Thread.onSpinWait();
      }
      assertThat(started).hasValue(1);
    } finally {
      fetcher.close(10_000);
    }
  }

  private static final class EmptySplits implements SplitReader<RawRecord, FileSourceSplit> {
    private String split;

    @Override
    public RecordsWithSplitIds<RawRecord> fetch() {
      return new RecordsBySplits<>(Map.of(), Set.of(split));
    }

    @Override
    public void handleSplitsChanges(SplitsChange<FileSourceSplit> change) {
      split = change.splits().get(0).splitId();
    }

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}
  }
}
