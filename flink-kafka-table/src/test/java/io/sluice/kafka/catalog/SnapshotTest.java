package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Catalogs.create;
import static io.sluice.kafka.catalog.Catalogs.ddl;
import static io.sluice.kafka.catalog.Catalogs.topic;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot's end belongs to the catalog's own tables, and not to their copies. */
class SnapshotTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();
  private static final String TOPIC = topic("{'n':1}");

  @Test
  void aStreamThatIsJoinedToACopySeesItsUpdates() throws Exception {
    String prices = topic();
    String orders = topic("{'item':'pen'}");
    KAFKA.send(List.of(LocalKafka.record(prices, 0, "pen", "{\"price\":5}")));
    Sql sql = create(Sql.streaming());
    sql.run(ddl(sql, "k.typed." + orders));
    sql.run(
        "CREATE TEMPORARY TABLE latest (item STRING, PRIMARY KEY (item) NOT ENFORCED) WITH ('key.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY') LIKE k.typed.%s",
        prices);

    try (CloseableIterator<Row> rows =
        sql.tables()
            .executeSql("SELECT price FROM copied JOIN latest ON copied.item = latest.item")
            .collect()) {
      assertThat(rows.next().getField(0)).isEqualTo(5L);
      KAFKA.send(List.of(LocalKafka.record(prices, 0, "pen", "{\"price\":6}")));
      assertThat(rows.next().getField(0)).as("the retraction").isEqualTo(5L);
      assertThat(rows.next().getField(0)).isEqualTo(6L);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | false | own    | ''                              | BOUNDED
          true  | false | own    | ''                              | CONTINUOUS_UNBOUNDED
          false | true  | own    | ''                              | CONTINUOUS_UNBOUNDED
          false | false | own    | stream=true                     | CONTINUOUS_UNBOUNDED
          true  | true  | own    | stream=false                    | BOUNDED
          false | false | own    | scan.on-error=skip              | BOUNDED
          false | true  | own    | scan.bounded.mode=latest-offset | BOUNDED
          false | false | liked  | ''                              | CONTINUOUS_UNBOUNDED
          false | false | copied | ''                              | CONTINUOUS_UNBOUNDED
          false | false | ended  | ''                              | BOUNDED
          """)
  void aTableEndsAlikeInAQueryAndInARestoredPlan(
      String stream, String setting, String table, String hint, Boundedness expected)
      throws IOException {
    Sql sql = create(Sql.streaming("sluice.stream-topics", setting), "stream", stream);
    // Temporary tables in the catalog, which is then asked for their sources too.
    sql.run("USE CATALOG k").run(ddl(sql, "typed." + TOPIC));
    sql.run("CREATE TEMPORARY TABLE liked LIKE typed." + TOPIC);
    sql.run("CREATE TEMPORARY TABLE ended WITH ('scan.bounded.mode' = 'latest-offset') LIKE liked");
    sql.run("CREATE TEMPORARY TABLE void (n BIGINT) WITH ('connector' = 'blackhole')");
    String query =
        "SELECT n FROM "
            + table.replace("own", "typed." + TOPIC)
            + hint.replaceFirst("(.+)=(.+)", " /*+ OPTIONS('$1' = '$2') */");

    Transformation<?> direct =
        sql.tables().toDataStream(sql.tables().sqlQuery(query)).getTransformation();
    String plan = sql.tables().compilePlanSql("INSERT INTO void " + query).asJsonString();
    Planner planner = ((TableEnvironmentImpl) sql.tables()).getPlanner();
    Transformation<?> restored =
        planner.translatePlan(planner.loadPlan(PlanReference.fromJsonString(plan))).get(0);

    assertThat(List.of(boundedness(direct), boundedness(restored))).containsOnly(expected);
  }

  private static Boundedness boundedness(Transformation<?> last) {
    return last instanceof WithBoundedness source
        ? source.getBoundedness()
        : boundedness(last.getInputs().get(0));
  }
}
