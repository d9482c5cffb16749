package io.sluice.benchmarks.job;

import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The connector {@code tally}: a sink that counts rows, for one job of this JVM at a time. */
public final class Tally implements DynamicTableSinkFactory {
  private static volatile Look look = Look.COUNT;
  private static Rows total = Rows.NONE;
  private static volatile long heapBytes;
  private static volatile long collectionNanos;

  /**
   * How closely the sink looks.
   *
   * @param heapAtRow the row at which it collects garbage and notes the heap; 0 for none
   */
  public record Look(boolean checksum, long heapAtRow) implements Serializable {
    public static final Look COUNT = new Look(false, 0);
    public static final Look CHECKSUM = new Look(true, 0);
  }

  /** Times a job that ends in this sink. */
  public static Outcome time(Look how, Callable<?> job) throws Exception {
    look = how;
    collectionNanos = 0;
    takeTotal();
    long start = System.nanoTime();
    job.call();
    return new Outcome(System.nanoTime() - start - collectionNanos, takeTotal(), heapBytes);
  }

  public static TableResult insert(Table query) {
    return query.executeInsert(TableDescriptor.forConnector("tally").build());
  }

  /** The same sink for a DataStream. */
  public static Sink<Row> ofRows() {
    return context ->
        new Counter<>() {
          @Override
          public void write(Row row, SinkWriter.Context unused) {
            add(1, checksums ? row.hashCode() : 0);
          }
        };
  }

  @Override
  public String factoryIdentifier() {
    return "tally";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return new TableSink(context.getPhysicalRowDataType().getLogicalType());
  }

  private static synchronized Rows takeTotal() {
    Rows taken = total;
    total = Rows.NONE;
    return taken;
  }

  private static synchronized void addToTotal(Rows rows) {
    total = total.plus(rows);
  }

  private record TableSink(LogicalType type) implements DynamicTableSink, Sink<RowData> {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
      return SinkV2Provider.of(this);
    }

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
      return new Counter<>() {
        @Override
        public void write(RowData row, SinkWriter.Context unused) {
          boolean adds =
              row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
          add(adds ? 1 : -1, checksums ? Rows.hash(row, type) : 0);
        }
      };
    }

    @Override
    public DynamicTableSink copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "tally";
    }
  }

  private abstract static class Counter<T> implements SinkWriter<T> {
    final boolean checksums = look.checksum();
    private final long heapAtRow = look.heapAtRow();
    private long count;
    private long checksum;

    final void add(int sign, long hash) {
      count += sign;
      checksum += sign * hash;
      if (count == heapAtRow && heapAtRow > 0) {
        long start = System.nanoTime();
        System.gc();
        heapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        collectionNanos = System.nanoTime() - start;
      }
    }

    @Override
    public void flush(boolean endOfInput) {
      if (endOfInput) {
        addToTotal(new Rows(count, checksum));
      }
    }

    @Override
    public void close() {}
  }
}
