package io.sluice.benchmarks.job;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Store;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An INSERT of rows from memory into a new topic or folder. */
public record Write(Data data, Kind kind) implements Task {
  /** What kind of sink it is. */
  public enum Kind {
    BATCH,
    STREAMING,
    /** Streaming, with a key that spreads the records over all partitions. */
    KEYED,
    UPSERT,
    EXACTLY_ONCE,
    /** Takes records that are encoded already. */
    UNENCODED
  }

  public static Write of(Data data) {
    return new Write(data, Kind.BATCH);
  }

  /** Only a run with a checksum reads its output back. */
  @Override
  public Outcome run(Side side, Store store, Job.Engine engine, Tally.Look look) throws Exception {
    String place = store.empty(data);
    try {
      Ddl source = kind == Kind.UNENCODED ? Replay.records(store, data) : Replay.rows(store, data);
      Ddl sink = sink(side, side.table(store, data, place), place);
      Outcome outcome =
          engine.run(
              new Job(
                  switch (kind) {
                    case EXACTLY_ONCE -> Job.CHECKPOINTED;
                    case STREAMING, KEYED, UPSERT -> Job.STREAMING;
                    case BATCH, UNENCODED -> Map.of();
                  },
                  List.of(source.create("s"), sink.create("t"), "INSERT INTO t SELECT * FROM s"),
                  look));
      return outcome.withRows(look.checksum() ? readBack(store, engine, data, place) : null);
    } finally {
      store.delete(data, place);
    }
  }

  /** By Sluice's reader, which the reading workloads check against the stock one. */
  public static @Nullable Rows readBack(Store store, Job.Engine engine, Data data, String place)
      throws Exception {
    String table = Side.SLUICE.table(store, data, place).create("t");
    Job job = new Job(Map.of(), List.of(table, "SELECT * FROM t"), Tally.Look.CHECKSUM);
    return engine.run(job).expect(store.scaled(data.rows())).rows();
  }

  private Ddl sink(Side side, Ddl table, String place) {
    return switch (kind) {
      case BATCH, STREAMING -> table;
      case KEYED -> table.with("key.format", "json").with("key.fields", "id");
      case UPSERT -> side.upsert(table, "id");
      case UNENCODED -> table.withColumns(Ddl.BYTES).with("format", "raw");
      case EXACTLY_ONCE ->
          table
              .with("sink.delivery-guarantee", "exactly-once")
              .with("sink.transactional-id-prefix", place)
              // A default broker refuses the stock sink's hour.
              .with("properties.transaction.timeout.ms", "900000");
    };
  }
}
