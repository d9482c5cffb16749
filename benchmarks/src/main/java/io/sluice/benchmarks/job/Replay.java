package io.sluice.benchmarks.job;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.data.Store;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.connector.datagen.source.GeneratorFunction;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The connector {@code replay}: a source of rows from memory, which costs a write next to nothing.
 */
public final class Replay implements DynamicTableSourceFactory {
  private static final ConfigOption<Shape> SHAPE =
      ConfigOptions.key("shape").enumType(Shape.class).noDefaultValue();
  private static final ConfigOption<Long> SEED =
      ConfigOptions.key("seed").longType().noDefaultValue();
  private static final ConfigOption<Long> ROWS =
      ConfigOptions.key("rows").longType().noDefaultValue();
  private static final ConfigOption<Encoding> ENCODED =
      ConfigOptions.key("encoded").enumType(Encoding.class).noDefaultValue();
  private static final Map<Cycle, List<RowData>> SAMPLES = new ConcurrentHashMap<>();

  /** A table of the data's rows. */
  public static Ddl rows(Store store, Data data) {
    return new Ddl(data.shape().columns(), Map.of("connector", "replay"))
        .with(SHAPE.key(), data.shape().name())
        .with(SEED.key(), "" + store.seed())
        .with(ROWS.key(), "" + store.scaled(data.rows()));
  }

  /** A table of the data's records, as bytes. */
  static Ddl records(Store store, Data data) {
    return rows(store, data).withColumns(Ddl.BYTES).with(ENCODED.key(), data.encoding().name());
  }

  @Override
  public String factoryIdentifier() {
    return "replay";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(SHAPE, SEED, ROWS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(ENCODED);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Configuration options = Configuration.fromMap(context.getCatalogTable().getOptions());
    return new Source(
        new Cycle(options.get(SHAPE), options.get(ENCODED), options.get(SEED), options.get(ROWS)),
        (RowType) context.getPhysicalRowDataType().getLogicalType());
  }

  private record Cycle(Shape shape, @Nullable Encoding encoding, long seed, long rows)
      implements Serializable {
    List<RowData> sample() throws Exception {
      return encoding == null
          ? shape.binarySample(seed, rows)
          : encoding.encode(shape, seed, rows).stream()
              .<RowData>map(bytes -> GenericRowData.of((Object) bytes))
              .toList();
    }
  }

  private static final class Generator implements GeneratorFunction<Long, RowData> {
    private static final long serialVersionUID = 1L;

    private final Cycle cycle;
    private List<RowData> sample = List.of();

    Generator(Cycle cycle) {
      this.cycle = cycle;
    }

    @Override
    public void open(SourceReaderContext context) throws Exception {
      // Made by a workload's first run, which is not timed.
      if (!SAMPLES.containsKey(cycle)) {
        SAMPLES.clear();
        SAMPLES.put(cycle, cycle.sample());
      }
      sample = requireNonNull(SAMPLES.get(cycle));
    }

    @Override
    public RowData map(Long index) {
      return sample.get((int) (index % sample.size()));
    }
  }

  private record Source(Cycle cycle, RowType type) implements ScanTableSource {
    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return SourceProvider.of(
          new DataGeneratorSource<>(new Generator(cycle), cycle.rows(), InternalTypeInfo.of(type)));
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "replay";
    }
  }
}
