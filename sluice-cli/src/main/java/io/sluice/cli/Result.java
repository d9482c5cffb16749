package io.sluice.cli;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.gateway.api.results.FetchOrientation;
import org.apache.flink.table.gateway.api.results.ResultSet;
import org.apache.flink.table.gateway.service.result.ResultFetcher;
import org.apache.flink.util.CloseableIterator;

/** The rows of a statement, as they come. Closing it cancels a query that still runs. */
final class Result implements CloseableIterator<RowData> {
  private final ResultFetcher fetcher;
  private final Cells cells;
  private final boolean streaming;
  private final Runnable onClose;
  private final Queue<RowData> fetched = new ArrayDeque<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private ResultSet last;

  Result(ResultFetcher fetcher, boolean streamingMode, Runnable onClose) {
    this.onClose = onClose;
    this.fetcher = fetcher;
    cells = new Cells(fetcher.getResultSchema(), fetcher.getConverter());
    streaming = streamingMode && fetcher.isQueryResult();
    last = fetcher.fetchResults(0, Integer.MAX_VALUE);
    fetched.addAll(last.getData());
  }

  /** Whether rows can be changes to earlier ones, and can take any time to come. */
  boolean isStreaming() {
    return streaming;
  }

  /** Whether there is anything to show but that the statement succeeded. */
  boolean hasContent() {
    return fetcher.isQueryResult()
        || (last.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT && last.getJobID() == null);
  }

  boolean isQuery() {
    return fetcher.isQueryResult();
  }

  String[] columnNames() {
    return fetcher.getResultSchema().getColumnNames().toArray(String[]::new);
  }

  String[] cells(RowData row) {
    return cells.convert(row);
  }

  /** Whether {@link #next} would return without a wait. */
  boolean hasFetched() {
    return !fetched.isEmpty();
  }

  /** This result as Flink's SQL client takes it, with the rows of the given view of it. */
  StatementResult forClient(CloseableIterator<RowData> rows) {
    return new StatementResult(
        cells.schema(),
        rows,
        fetcher.isQueryResult(),
        last.getResultKind(),
        last.getJobID(),
        cells);
  }

  @Override
  public boolean hasNext() {
    while (fetched.isEmpty() && last.getResultType() != ResultSet.ResultType.EOS) {
      last = fetcher.fetchResults(FetchOrientation.FETCH_NEXT, Integer.MAX_VALUE);
      fetched.addAll(last.getData());
    }
    return hasFetched();
  }

  @Override
  public RowData next() {
    return fetched.remove();
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      fetcher.close();
      onClose.run();
    }
  }
}
