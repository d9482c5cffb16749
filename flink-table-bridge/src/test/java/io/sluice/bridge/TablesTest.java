package io.sluice.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Sql;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

public class TablesTest {
  public record Order(long user, String product, int amount) {}

  public record Total(String product, BigDecimal price, long amount) {}

  public record Click(long millis, Instant instant, LocalDateTime local) {
    static Click at(long second) {
      Instant time = Instant.ofEpochSecond(second);
      return new Click(time.toEpochMilli(), time, LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    }
  }

  public static class Customer {
    public String name;
    public String town;

    public Customer() {}

    public Customer(String town, String name) {
      this.town = town;
      this.name = name;
    }
  }

  private static final List<Order> ORDERS =
      List.of(new Order(1, "Rubber", 3), new Order(2, "Pen", 4), new Order(1, "Rubber", 5));

  private final Sql sql = Sql.streaming();
  private final Tables tables = Tables.of(sql.tables());

  @Test
  void everyKindIsInTheCalciteSchemaAndJoinsInOneQuery() {
    Schema ids = Schema.newBuilder().column("id", DataTypes.BIGINT()).build();
    tables.registerTableSource(
        "kafka-source",
        TableDescriptor.forConnector("datagen")
            .schema(ids)
            .option("fields.id.kind", "sequence")
            .option("fields.id.start", "1")
            .option("fields.id.end", "2")
            .build());
    tables.registerTableSink("a.b", TableDescriptor.forConnector("blackhole").schema(ids).build());
    tables.registerDataStream("user", sql.streams().fromData(ORDERS));
    tables.registerDataSet("na`mes", List.of(Tuple2.of(1L, "Ann")), "id", "name");
    tables.registerDataSet("towns", sql.streams().fromData(new Customer("Oslo", "Ann")));
    tables.registerTable("wanted", sql.tables().sqlQuery("SELECT 'Rubber' AS product"));

    PlannerBase planner = (PlannerBase) ((TableEnvironmentImpl) sql.tables()).getPlanner();
    SchemaPlus database =
        planner
            .plannerContext()
            .createFrameworkConfig()
            .getDefaultSchema()
            .getSubSchema("default_catalog")
            .getSubSchema("default_database");
    assertThat(database.getTableNames())
        .containsExactlyInAnyOrder("kafka-source", "a.b", "user", "na`mes", "towns", "wanted");
    assertThat(database.getTable("user").getRowType(planner.getTypeFactory()).getFieldNames())
        .containsExactly("user", "product", "amount");
    assertThat(
            sql.lines(
                """
                SELECT name, town, SUM(amount) FROM `kafka-source` s
                JOIN `user` o ON o.`user` = s.id JOIN `na``mes` n ON n.id = s.id
                JOIN towns USING (name) JOIN wanted USING (product) GROUP BY name, town"""))
        .containsExactly("Ann, Oslo, 8");
    sql.run("INSERT INTO `a.b` SELECT id FROM `kafka-source`");
    assertThatThrownBy(() -> tables.registerDataSet("user", ORDERS))
        .hasMessage("A table named 'user' is already registered.");
  }

  @Test
  void anUnregisteredTableIsNamedInSqlInBatchMode() {
    Sql batch = Sql.batch();
    DataStream<Tuple3<Long, String, Integer>> orders =
        batch.streams().fromData(Tuple3.of(1L, "Red Rubber", 3), Tuple3.of(2L, "Pen", 4));
    Table table = Tables.of(batch.tables()).toTable(orders, "user", "product", "amount");
    assertThat(batch.lines("SELECT SUM(amount) FROM " + table + " WHERE product LIKE '%Rubber%'"))
        .containsExactly("3");
  }

  @Test
  void recordsAndPojosGoByName() {
    Table table = tables.fromDataSet(ORDERS, Field.of("amount").as("a.b as c"), Field.of("user"));
    assertThat(table.getResolvedSchema().getColumnNames()).containsExactly("a.b as c", "user");
    assertThat(sql.lines("SELECT * FROM " + table)).containsExactly("3, 1", "4, 2", "5, 1");
    Table customers = tables.fromDataSet(List.of(new Customer("Oslo", "Ann")), "name", "town");
    assertThat(sql.lines("SELECT * FROM " + customers)).containsExactly("Ann, Oslo");
    DataStream<Order> back = tables.toAppendStream(tables.fromDataSet(ORDERS), Order.class);
    assertThat(tables.fromDataStream(back, "amount").getResolvedSchema().getColumnNames())
        .containsExactly("amount");
  }

  @Test
  void rowsAndSingleValuesGoByPositionUnlessRenamed() {
    List<Row> rows = List.of(Row.of(1, "a"));
    assertThat(sql.lines("SELECT y, x FROM " + tables.fromDataSet(rows, "x", "y")))
        .containsExactly("a, 1");
    assertThat(sql.lines("SELECT y FROM " + tables.fromDataSet(rows, Field.of("f1").as("y"))))
        .containsExactly("a");
    assertThat(sql.lines("SELECT word FROM " + tables.fromDataSet(List.of("cat"), "word")))
        .containsExactly("cat");
  }

  @Test
  void eventTimeComesFromTheStreamOrFromAField() {
    DataStream<Click> clicks =
        sql.streams()
            .fromData(Click.at(1), Click.at(12), Click.at(3))
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Click>forBoundedOutOfOrderness(Duration.ofHours(1))
                    .withTimestampAssigner((click, previous) -> click.millis()));
    for (Field time :
        List.of(
            Field.eventTime("t"),
            Field.of("millis").as("t").withWatermark(Duration.ofDays(200)),
            Field.of("instant").withWatermark(Duration.ofHours(1)).as("t"),
            Field.of("local").as("t").withWatermark(Duration.ofHours(1)))) {
      assertThat(
              sql.lines(
                  """
                  SELECT window_start, COUNT(*) FROM TUMBLE(TABLE %s, DESCRIPTOR(t), INTERVAL '10' SECOND)
                  GROUP BY window_start, window_end"""
                      .formatted(tables.fromDataStream(clicks, time))))
          .containsExactly("1970-01-01T00:00, 2", "1970-01-01T00:00:10, 1");
    }
  }

  @Test
  void processingTimeOrdersAnOverWindow() {
    Table table = tables.fromDataSet(List.of(1, 2), Field.processingTime("now"), Field.of("n"));
    assertThat(sql.explain("SELECT SUM(n) OVER (ORDER BY `now`) FROM " + table))
        .contains("OverAggregate", "PROCTIME()");
  }

  @Test
  void wrongFieldsAreErrorsThatListTheRightOnes() {
    List<Tuple2<Integer, String>> pairs = List.of(Tuple2.of(1, "a"));
    assertThatThrownBy(() -> tables.fromDataSet(pairs, "x"))
        .hasMessageContainingAll("1 were given", "Tuple2 has the fields [f0, f1]");
    assertThatThrownBy(() -> tables.fromDataSet(pairs, "f1", "f0"))
        .hasMessageContainingAll("'f1' would name another field", "[f0, f1]");
    assertThatThrownBy(() -> tables.fromDataSet(pairs, "x", "x")).hasMessageContaining("twice");
    assertThatThrownBy(() -> tables.fromDataSet(ORDERS, "price"))
        .hasMessage("No field 'price': Order has the fields [user, product, amount].");
    assertThatThrownBy(
            () -> tables.fromDataSet(ORDERS, Field.of("product").withWatermark(Duration.ZERO)))
        .hasMessageContaining("'product' is STRING");
    assertThatThrownBy(() -> tables.fromDataSet(ORDERS, Field.eventTime("a"), Field.eventTime("b")))
        .hasMessageContaining("Only one");
  }

  @Test
  void elementsOfUnknownTypeAndUnboundedDataSetsAreRefused() {
    record Hidden(int id) {}
    assertThatThrownBy(() -> tables.fromDataSet(List.of())).hasMessageContaining("env.fromData");
    assertThatThrownBy(() -> tables.fromDataSet(List.of(new Hidden(1))))
        .hasMessageContaining("Make the record public");
    assertThatThrownBy(() -> tables.fromDataStream(sql.streams().fromData(1).map(n -> Row.of(n))))
        .hasMessageContaining("Types.ROW");
    sql.run("CREATE TABLE endless (id INT) WITH ('connector' = 'datagen')");
    DataStream<Integer> endless =
        tables.toAppendStream(sql.tables().from("endless"), Integer.class);
    assertThatThrownBy(() -> tables.fromDataSet(endless.map(n -> n, Types.INT)))
        .hasMessageContaining("must be bounded");
  }

  @Test
  void appendStreamsAreTypedByAClass() throws Exception {
    Table table = sql.tables().sqlQuery("SELECT 3 AS amount, 1.50 AS price, 'Pen' AS product");
    assertThat(tables.toAppendStream(table, Total.class).executeAndCollect(9))
        .containsExactly(new Total("Pen", new BigDecimal("1.50"), 3));
    assertThat((Object) tables.toAppendStream(table, Tuple3.class).executeAndCollect(9).get(0))
        .isEqualTo(Tuple3.of(3, new BigDecimal("1.50"), "Pen"));
    Table people = sql.tables().sqlQuery("SELECT 'Ann' AS name, 'Oslo' AS town");
    Customer customer = tables.toAppendStream(people, Customer.class).executeAndCollect(9).get(0);
    assertThat(customer.name + " of " + customer.town).isEqualTo("Ann of Oslo");
    assertThatThrownBy(() -> tables.toAppendStream(table, Order.class))
        .hasMessageContainingAll("'user' of Order", "[amount, price, product]");
    assertThatThrownBy(() -> tables.toAppendStream(table, Tuple2.class))
        .hasMessageContainingAll("[f0, f1]", "[amount, price, product]");
  }

  @Test
  void changelogStreamsAreTypedByAClass() throws Exception {
    tables.registerDataSet("orders", ORDERS);
    Table totals =
        sql.tables()
            .sqlQuery(
                "SELECT SUM(amount) AS amount, product, `user` FROM orders GROUP BY `user`, product");
    assertThat(tables.toChangelogStream(totals, Order.class).executeAndCollect(9))
        .containsExactly(
            Tuple2.of(RowKind.INSERT, new Order(1, "Rubber", 3)),
            Tuple2.of(RowKind.INSERT, new Order(2, "Pen", 4)),
            Tuple2.of(RowKind.UPDATE_BEFORE, new Order(1, "Rubber", 3)),
            Tuple2.of(RowKind.UPDATE_AFTER, new Order(1, "Rubber", 8)));
    Table count = sql.tables().sqlQuery("SELECT COUNT(*) FROM orders");
    assertThat(tables.toChangelogStream(count, Long.class).executeAndCollect(9))
        .endsWith(Tuple2.of(RowKind.UPDATE_AFTER, 3L));
  }
}
