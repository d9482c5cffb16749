package io.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.StatementSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries that read a table several times give what they give over the same rows in memory. Twelve
 * seeds in a row take each table through both modes, as a query and as a set of INSERTs.
 */
class RepeatedScansTest {
  private static final int FIRST_SEED = Integer.getInteger("sluice.seed", 0);
  private static final int SEEDS = Integer.getInteger("sluice.seeds", 24);

  @TempDir private static Path files;
  private static List<Purchases> tables;

  @TempDir private Path output;

  @BeforeAll
  static void store() throws IOException {
    tables = List.of(Purchases.inTopic(false), Purchases.inFiles(files), Purchases.inTopic(true));
  }

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void generatedQueries(int seed) throws Exception {
    Purchases table = tables.get(seed % 3);
    boolean batch = seed / 3 % 2 == 0;
    Queries generator = new Queries(seed, table.rows());
    String view = generator.view();
    Sql memory = session(true);
    table.hold(memory);
    memory.run(view);
    Sql sql = session(batch);
    table.declare(sql, seed / 24 % 2 == 1 || seed % 5 == 0);
    sql.run(view);

    // Files take no updates.
    if (seed / 6 % 2 == 0 || (table.upserts() && !batch)) {
      String query = generator.updating();
      assertThat(sql.lines(query))
          .as("%s; %s", view, query)
          .containsExactlyInAnyOrderElementsOf(memory.lines(query));
      return;
    }
    List<String> queries =
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    "SELECT '%d ' || line FROM (%s) AS q(line)".formatted(i, generator.appending()))
            .toList();
    assertThat(insert(sql, queries, seed / 12 % 2 == 1))
        .as("%s; %s", view, queries)
        .containsExactlyInAnyOrderElementsOf(memory.lines(String.join(" UNION ALL ", queries)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aRowBesideItsOwnFieldsUnderOneMetadataFilter(int kind) throws Exception {
    List<String> queries =
        Stream.of(
                "buyer", "buyer.geo", "buyer.geo.lat", "buyer.city", "k.a", "strict.x", "strict.y")
            .map(
                column ->
                    "SELECT '%s ' || COALESCE(CAST(t.%1$s AS STRING), 'none') FROM t WHERE pos >= 2 AND t.k.a > 0"
                        .formatted(column))
            .toList();
    Sql memory = session(true);
    tables.get(kind).hold(memory);
    Sql sql = session(true);
    tables.get(kind).declare(sql, false);

    assertThat(insert(sql, queries, true))
        .hasSizeGreaterThan(queries.size())
        .containsExactlyInAnyOrderElementsOf(memory.lines(String.join(" UNION ALL ", queries)));
  }

  private static Sql session(boolean batch) {
    String[] settings = {"table.local-time-zone", "Europe/Berlin", "pipeline.object-reuse", "true"};
    return batch ? Sql.batch(settings) : Sql.streaming(settings);
  }

  /** Runs the queries as one statement set, and gives the lines that they have written. */
  private List<String> insert(Sql sql, List<String> queries, boolean compiled) throws Exception {
    StatementSet inserts = sql.tables().createStatementSet();
    for (int i = 0; i < queries.size(); i++) {
      sql.run(
          """
          CREATE TABLE out%d (line STRING) WITH ('connector' = 'csv-table', 'path' = '%s/%1$d',
            'csv.header' = 'false', 'csv.field-delimiter' = '|')""",
          i, output);
      inserts.addInsertSql("INSERT INTO out%d %s".formatted(i, queries.get(i)));
    }
    if (compiled) {
      // Flink cannot store a plan that has this operator.
      sql.tables().getConfig().set("table.optimizer.multiple-input-enabled", "false");
      String plan = inserts.compilePlan().asJsonString();
      sql.tables().executePlan(PlanReference.fromJsonString(plan)).await();
    } else {
      inserts.execute().await();
    }
    List<String> lines = new ArrayList<>();
    try (Stream<Path> parts = Files.walk(output)) {
      for (Path part : parts.filter(Files::isRegularFile).toList()) {
        Files.readAllLines(part).forEach(line -> lines.add(line.equals("\"\"") ? "" : line));
      }
    }
    return lines;
  }
}
