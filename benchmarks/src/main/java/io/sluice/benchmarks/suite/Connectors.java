package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.job.Read;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Task;
import io.sluice.benchmarks.job.Write;
import java.util.List;

/** Reads and writes through DDL. Sizes are such that a stock job takes one to two seconds. */
final class Connectors {
  private static final long USUAL = 250_000;
  static final long SOME = 120_000;
  static final List<String> BESIDE_STOCK = Comparison.columns("Stock");

  static final Data JSON = Data.of(Shape.MIXED, Encoding.JSON, USUAL);
  static final Data AVRO = Data.of(Shape.MIXED, Encoding.AVRO, 400_000);
  static final Data CSV = Data.of(Shape.MIXED, Encoding.CSV, USUAL);

  private Connectors() {}

  static Group basic() {
    Read json = Read.of(JSON).streaming(1);
    Read avro = Read.of(AVRO).streaming(1);
    Read csv = Read.of(CSV).streaming(1);
    Read lastPercent =
        json.table(
                table ->
                    table.withColumns(
                        table.columns() + ", sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'"))
            .query("SELECT * FROM t WHERE sent >= " + Read.LAST_PERCENT);
    return Group.of(
        "basic",
        BESIDE_STOCK,
        beside("json-all", "JSON, all columns", json, 3),
        beside("json-two", "JSON, 2 of 20 columns", json.twoColumns(), 4.5),
        beside(
            "json-filter",
            "JSON, a filter that keeps 1%",
            json.query("SELECT * FROM t WHERE shop < 100"),
            4),
        beside("json-recent", "JSON, the last 1% by record time", lastPercent, 20),
        beside("avro-all", "Avro, all columns", avro, 4.5),
        beside("avro-two", "Avro, 2 of 20 columns", avro.twoColumns(), 5.5),
        beside("csv-all", "CSV, all columns", csv, 4),
        beside("csv-two", "CSV, 2 of 20 columns", csv.twoColumns(), 4),
        beside("csv-parallel", "CSV, one file at parallelism 2", csv.streaming(2), 6),
        beside("json-write", "Writing JSON", new Write(JSON, Write.Kind.STREAMING), 2.5),
        beside("avro-write", "Writing Avro", new Write(AVRO, Write.Kind.STREAMING), 3),
        beside("csv-write", "Writing CSV", new Write(CSV, Write.Kind.STREAMING), 3));
  }

  static Group shapes() {
    Data json = JSON.withRows(SOME);
    Data csv = CSV.withRows(SOME);
    Read registry = Read.of(Data.of(Shape.MIXED, Encoding.REGISTRY_AVRO, USUAL));
    return Group.of(
        "shapes",
        BESIDE_STOCK,
        shape("json-batch", "JSON, 20 columns", JSON),
        shape("avro-batch", "Avro, 20 columns", AVRO),
        shape("csv-batch", "CSV, 20 columns", CSV),
        beside("csv-batch-write", "Writing CSV, 20 columns", Write.of(CSV), 1),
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

  static Group partitions() {
    Data json = JSON.withRows(4 * USUAL);
    return Group.of(
            "partitions",
            BESIDE_STOCK,
            beside(
                "keyed-600",
                "Writing JSON by key to 600 partitions",
                new Write(json.inParts(600), Write.Kind.KEYED),
                1),
            beside(
                "keyed-2000",
                "Writing JSON by key to 2,000 partitions",
                new Write(json.inParts(2000), Write.Kind.KEYED),
                1),
            shape("read-2000", "Reading JSON from 2,000 partitions", json.inParts(2000)))
        .onlyByName();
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
}
