package io.sluice.benchmarks.job;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.data.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A query of the table {@code t}.
 *
 * @param query in it, {@link #LAST_PERCENT} stands for the time at which the last 1% of records
 *     begin
 * @param change what sets the table apart from {@link Side#table}
 */
public record Read(Data data, String query, UnaryOperator<Ddl> change, Map<String, String> config)
    implements Task {
  public static final String LAST_PERCENT = "$lastPercent";

  public static Read of(Data data) {
    return new Read(
        data,
        "SELECT * FROM t",
        table -> table,
        data.is(Data.Trait.KEYED) ? Job.STREAMING : Map.of());
  }

  /** The same input, with each record or line as one value. */
  public static Read undecoded(Data data) {
    return data.encoding().inFiles()
        ? of(data)
            .table(
                table ->
                    table
                        .withColumns("content STRING")
                        .with("csv.field-delimiter", "|")
                        .with("csv.header", "false"))
        : of(data).table(table -> table.withColumns(Ddl.BYTES).with("format", "raw"));
  }

  public Read query(String sql) {
    return new Read(data, sql, change, config);
  }

  public Read twoColumns() {
    return query("SELECT " + Shape.TWO_COLUMNS + " FROM t");
  }

  public Read table(UnaryOperator<Ddl> how) {
    return new Read(data, query, how, config);
  }

  public Read streaming(int readers) {
    Map<String, String> settings = new HashMap<>(Job.STREAMING);
    settings.put("parallelism.default", "" + readers);
    return new Read(data, query, change, settings);
  }

  @Override
  public Outcome run(Side side, Store store, Job.Engine engine, Tally.Look look) throws Exception {
    Ddl table = change.apply(side.table(store, data, store.input(data)));
    if (data.is(Data.Trait.KEYED)) {
      table =
          side.upsert(table.withColumns("k BIGINT, " + table.columns()), "k")
              .with("value.fields-include", "EXCEPT_KEY");
    }
    long millis = Data.FIRST_MILLIS + store.scaled(data.rows()) * 99 / 100;
    String sql = query.replace(LAST_PERCENT, "TO_TIMESTAMP_LTZ(" + millis + ", 3)");
    return engine.run(new Job(config, List.of(table.create("t"), sql), look));
  }
}
