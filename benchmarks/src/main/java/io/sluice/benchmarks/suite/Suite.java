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

/** Every workload, in the order in which they run. */
public final class Suite {
  private static final long FEW = 1_000;
  private static final Data JSON = Connectors.JSON;
  private static final Data AVRO = Connectors.AVRO;
  private static final Data CSV = Connectors.CSV;

  private Suite() {}

  public static List<Group> groups() {
    return List.of(
        Connectors.basic(),
        Connectors.shapes(),
        Connectors.partitions(),
        interfaces(),
        Group.of(
            "startup",
            Connectors.BESIDE_STOCK,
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

  private static Group interfaces() {
    Data json = JSON.withRows(Connectors.SOME);
    Data csv = CSV.withRows(Connectors.SOME);
    return Group.of(
        "interfaces",
        Connectors.BESIDE_STOCK,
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
        Connectors.BESIDE_STOCK,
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
