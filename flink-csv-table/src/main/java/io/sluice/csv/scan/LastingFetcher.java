package io.sluice.csv.scan;

import io.sluice.csv.read.RawRecord;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.file.src.FileSourceSplit;

/**
 * Keeps one fetcher for all of a reader's splits. Flink would end it after each, and one that ends
 * while the next fills the queue can be left waiting for ever, which stalls the job's end for 30 s.
 */
final class LastingFetcher extends SingleThreadFetcherManager<RawRecord, FileSourceSplit> {
  private boolean mayEnd;

  LastingFetcher(Supplier<SplitReader<RawRecord, FileSourceSplit>> reader, Configuration config) {
    super(reader, config);
  }

  void endOnceIdle() {
    mayEnd = true;
  }

  @Override
  public boolean maybeShutdownFinishedFetchers() {
    return mayEnd && super.maybeShutdownFinishedFetchers();
  }
}
