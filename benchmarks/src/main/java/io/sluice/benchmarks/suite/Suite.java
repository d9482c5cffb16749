package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.codec.Codecs;
import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.job.Read;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Task;
import io.sluice.benchmarks.job.Trial;
import io.sluice.benchmarks.job.Write;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every workload. Sizes are such that a stock job takes one to two seconds. */
public final class Suite {
  private static final long USUAL = 250_000;
  private static final long SOME = 120_000;
  private static final long FEW = 1_000;
  private static final List<String> BESIDE_STOCK = Comparison.columns("Stock");

  private static final Data JSON = Data.of(Shape.MIXED, Encoding.JSON, USUAL);
  private static final Data AVRO = Data.of(Shape.MIXED, Encoding.AVRO, 400_000);
  private static final Data CSV = Data.of(Shape.MIXED, Encoding.CSV, USUAL);

  private Suite() {}

  public static List<Group> groups() {
    return List.of(
        basic(),
        shapes(),
        interfaces(),
        Group.of(
            "startup",
            BESIDE_STOCK,
            new Workload(
                "first-row",
                "`sluice sql -e`, beside a bare Table API program",
                FirstRow.of(CSV.withRows(FEW)))),
        small(),
        Group.of(
            "latency",
            Latency.COLUMNS,
            new Workload("latency-json", "JSON, from Kafka to Kafka", new Latency(JSON))),
        references(),
        floor(),
        perFormat(
            "large",
            Sizes.GROWTH_COLUMNS,
            data -> Stream.of(named("large", "Reading", data, Sizes.growth(data)))),
        perFormat(
            "heap",
            Sizes.HEAP_COLUMNS,
            data ->
                Stream.of(
                    named(
                        "heap-read",
                        "Reading",
                        data,
                        Sizes.inSmallHeap(Read.of(Sizes.large(data)))),
                    named(
                        "heap-write",
                        "Writing",
                        data,
                        Sizes.inSmallHeap(Write.of(data.withRows(3 * data.rows())))))),
        Group.of(
                "huge",
                Sizes.HEAP_COLUMNS,
                new Workload(
                    "huge-csv",
                    "Reading a CSV file of 5 GB",
                    Sizes.fileInSmallHeap(CSV, 5_000_000_000L)))
            .onlyByName(),
        perFormat("codecs", Jmh.COLUMNS, Suite::codecs).onlyByName(),
        Group.of(
                "topics",
                ManyTopics.COLUMNS,
                new Workload("topics-show", "SHOW TABLES", ManyTopics::show),
                new Workload(
                    "topics-describe",
                    "The first DESCRIBE, with inference",
                    ManyTopics.describe(JSON)))
            .onlyByName());
  }

  private static Group basic() {
    Read lastPercent =
        Read.of(JSON)
            .table(
                table ->
                    table.withColumns(
                        table.columns() + ", sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'"))
            .query("SELECT * FROM t WHERE sent >= " + Read.LAST_PERCENT);
    return Group.of(
        "basic",
        BESIDE_STOCK,
        beside("json-all", "JSON, all columns", Read.of(JSON), 3),
        beside("json-two", "JSON, 2 of 20 columns", Read.of(JSON).twoColumns(), 4.5),
        beside(
            "json-filter",
            "JSON, a filter that keeps 1%",
            Read.of(JSON).query("SELECT * FROM t WHERE shop < 100"),
            4),
        beside("json-recent", "JSON, the last 1% by record time", lastPercent, 20),
        beside("avro-all", "Avro, all columns", Read.of(AVRO), 4.5),
        beside("avro-two", "Avro, 2 of 20 columns", Read.of(AVRO).twoColumns(), 5.5),
        beside("csv-all", "CSV, all columns", Read.of(CSV), 4),
        beside("csv-two", "CSV, 2 of 20 columns", Read.of(CSV).twoColumns(), 4),
        beside("csv-parallel", "CSV, one file at parallelism 2", Read.of(CSV).parallelism(2), 6),
        beside("json-write", "Writing JSON", Write.of(JSON), 2.5),
        beside("avro-write", "Writing Avro", Write.of(AVRO), 3),
        beside("csv-write", "Writing CSV", Write.of(CSV), 3));
  }

  private static Group shapes() {
    Data json = JSON.withRows(SOME);
    Data csv = CSV.withRows(SOME);
    Read registry = Read.of(Data.of(Shape.MIXED, Encoding.REGISTRY_AVRO, USUAL));
    return Group.of(
        "shapes",
        BESIDE_STOCK,
        shape("json-narrow", "JSON, 3 columns", Data.of(Shape.NARROW, Encoding.JSON, 600_000)),
        shape("json-wide", "JSON, 300 columns", Data.of(Shape.WIDE, Encoding.JSON, 8_000)),
        shape("csv-wide", "CSV, 300 columns", Data.of(Shape.WIDE, Encoding.CSV, 12_000)),
        shape(
            "json-nested",
            "JSON, nested rows, arrays and maps",
            Data.of(Shape.NESTED, Encoding.JSON, SOME)),
        shape(
            "avro-nested",
            "Avro, nested rows, arrays and maps",
            Data.of(Shape.NESTED, Encoding.AVRO, SOME)),
        shape(
            "json-shuffled",
            "JSON, shuffled keys",
            Data.of(Shape.MIXED, Encoding.SHUFFLED_JSON, SOME)),
        shape(
            "json-sparse",
            "JSON, a third of the keys missing",
            Data.of(Shape.MIXED, Encoding.SPARSE_JSON, SOME)),
        shape(
            "json-long",
            "JSON, 4 KB of text a row",
            Data.of(Shape.LONG_TEXT, Encoding.JSON, 25_000)),
        shape(
            "json-non-ascii",
            "JSON, non-ASCII text",
            Data.of(Shape.NON_ASCII, Encoding.JSON, 100_000)),
        shape("csv-quoted", "CSV, fully quoted", Data.of(Shape.MIXED, Encoding.QUOTED_CSV, SOME)),
        shape("csv-files", "CSV, in files of 10 rows", CSV.withRows(100_000).inParts(10_000)),
        shape("csv-gzip", "CSV, gzip", csv.with(Data.Trait.COMPRESSED)),
        shape("json-zstd", "JSON, a zstd topic", json.with(Data.Trait.COMPRESSED)),
        shape("json-partitions", "JSON, 100 partitions", json.inParts(100)),
        new Workload(
            "avro-registry",
            "Registry Avro with 3 schema ids, beside stock's plain `avro`",
            Comparison.of(Read.of(AVRO.withRows(USUAL)).on(Side.STOCK), registry).aimingAt(1)),
        shape("upsert-read", "Reading upserts", json.with(Data.Trait.KEYED)),
        beside("upsert-write", "Writing upserts", new Write(json, Write.Kind.UPSERT), 1),
        beside(
            "exactly-once",
            "Writing JSON exactly once",
            new Write(json, Write.Kind.EXACTLY_ONCE),
            1),
        beside(
            "json-bad-1",
            "JSON, 1% bad records",
            ignoringErrors(Encoding.JSON_1_PERCENT_BAD, SOME),
            1),
        beside(
            "json-bad-50",
            "JSON, 50% bad records",
            ignoringErrors(Encoding.JSON_HALF_BAD, 60_000),
            1));
  }

  private static Group interfaces() {
    Data json = JSON.withRows(SOME);
    Data csv = CSV.withRows(SOME);
    return Group.of(
        "interfaces",
        BESIDE_STOCK,
        new Workload(
            "builder-kafka", "`KafkaTable`, beside a `TableDescriptor`", Interfaces.builder(json)),
        new Workload(
            "builder-csv", "`CsvTable`, beside a `TableDescriptor`", Interfaces.builder(csv)),
        new Workload(
            "catalog-kafka", "Kafka catalog with inference, beside DDL", Interfaces.catalog(json)),
        new Workload(
            "catalog-csv", "CSV catalog with inference, beside DDL", Interfaces.catalog(csv)),
        new Workload(
            "bridge",
            "`Tables`, from a stream and back, beside Flink's methods",
            Interfaces.bridge(600_000)),
        new Workload(
            "streaming-query",
            "`StreamingQuery`, Kafka to CSV once, beside INSERT",
            Interfaces.streamingQuery(json)));
  }

  private static Group small() {
    return perFormat(
        "small",
        BESIDE_STOCK,
        data ->
            Stream.of(
                named(
                    "small-read",
                    "Reading",
                    data,
                    Comparison.of(Read.of(data.withRows(FEW)), 1).as(Comparison.Kind.SHORT)),
                named(
                    "small-write",
                    "Writing",
                    data,
                    Comparison.of(Write.of(data.withRows(FEW)), 1).as(Comparison.Kind.SHORT))));
  }

  private static Group references() {
    Read two = Read.of(JSON).twoColumns();
    Trial narrowed =
        two.table(table -> table.withColumns("id BIGINT, price DOUBLE")).on(Side.STOCK);
    return Group.of(
        "references",
        Comparison.columns("Reference"),
        new Workload(
            "narrowed-json",
            "JSON, 2 of 20 columns: stock, with a DDL of just those",
            Comparison.of(narrowed, two)),
        counted(
            "bare-consumer",
            "JSON, all columns: a `KafkaConsumer` that decodes nothing",
            References.bareConsumer(JSON),
            Read.of(JSON)),
        counted(
            "duckdb-all",
            "CSV, all columns: DuckDB on one thread",
            References.duckDb(CSV, "*"),
            Read.of(CSV)),
        counted(
            "duckdb-two",
            "CSV, 2 of 20 columns: DuckDB on one thread",
            References.duckDb(CSV, Shape.TWO_COLUMNS),
            Read.of(CSV).twoColumns()));
  }

  private static Group floor() {
    return Group.of(
        "floor",
        Comparison.columns("Floor"),
        counted(
            "floor-json",
            "JSON, beside its records as bytes",
            Read.undecoded(JSON).on(Side.SLUICE),
            Read.of(JSON)),
        counted(
            "floor-avro",
            "Avro, beside its records as bytes",
            Read.undecoded(AVRO).on(Side.SLUICE),
            Read.of(AVRO)),
        counted(
            "floor-csv",
            "CSV, beside its lines as text",
            Read.undecoded(CSV).on(Side.SLUICE),
            Read.of(CSV)),
        new Workload(
            "floor-write",
            "Writing JSON, beside writing ready bytes",
            Comparison.of(new Write(JSON, Write.Kind.UNENCODED).on(Side.SLUICE), Write.of(JSON))));
  }

  private static Stream<Workload> codecs(Data data) {
    return Stream.of(
        named(
            "codec-all",
            "Reading all of",
            data,
            new Jmh(data.encoding(), Codecs.Operation.READ_ALL)),
        named(
            "codec-two",
            "Reading 2 of 20 columns of",
            data,
            new Jmh(data.encoding(), Codecs.Operation.READ_TWO)),
        named("codec-write", "Writing", data, new Jmh(data.encoding(), Codecs.Operation.WRITE)));
  }

  private static Read ignoringErrors(Encoding encoding, long rows) {
    return Read.of(Data.of(Shape.MIXED, encoding, rows))
        .table(table -> table.with("json.ignore-parse-errors", "true"));
  }

  private static Workload beside(String name, String title, Task task, double target) {
    return new Workload(name, title, Comparison.of(task, target));
  }

  private static Workload shape(String name, String title, Data data) {
    return beside(name, title, Read.of(data), 1);
  }

  private static Workload counted(String name, String title, Trial other, Task task) {
    return new Workload(name, title, Comparison.of(other, task).as(Comparison.Kind.SAME_COUNT));
  }

  private static Group perFormat(
      String name, List<String> columns, Function<Data, Stream<Workload>> workloads) {
    return new Group(name, columns, true, Stream.of(JSON, AVRO, CSV).flatMap(workloads).toList());
  }

  private static Workload named(String prefix, String doing, Data data, Workload.Measurement how) {
    Encoding format = data.encoding();
    return new Workload(
        prefix + "-" + format.format(),
        doing + " " + (format == Encoding.AVRO ? "Avro" : format),
        how);
  }
}
