package io.sluice.benchmarks.suite;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Store;
import io.sluice.benchmarks.job.Cluster;
import io.sluice.benchmarks.job.Ddl;
import io.sluice.benchmarks.job.Job;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Read;
import io.sluice.benchmarks.job.Rows;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Tally;
import io.sluice.benchmarks.job.Trial;
import io.sluice.benchmarks.job.Write;
import io.sluice.bridge.Tables;
import io.sluice.csv.CsvTable;
import io.sluice.kafka.KafkaTable;
import io.sluice.localkafka.LocalKafka;
import io.sluice.query.RunningQuery;
import io.sluice.query.SinkType;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** The ways into Sluice other than DDL, each beside the nearest that stock Flink has. */
final class Interfaces {
  private Interfaces() {}

  static Comparison builder(Data data) {
    Trial stock =
        (lab, look) -> {
          Ddl table = Side.STOCK.table(lab.store(), data, lab.store().input(data));
          TableDescriptor.Builder builder =
              TableDescriptor.forConnector(requireNonNull(table.options().get("connector")))
                  .schema(Schema.newBuilder().fromRowDataType(data.shape().dataType()).build());
          table.without("connector").options().forEach(builder::option);
          StreamTableEnvironment tables = lab.cluster().tables(Map.of());
          return Cluster.time(look, () -> Tally.insert(tables.from(builder.build())));
        };
    Trial sluice =
        (lab, look) -> {
          TableDescriptor table = descriptor(lab.store(), data);
          StreamTableEnvironment tables = lab.cluster().tables(Map.of());
          return Cluster.time(
              look,
              () -> {
                Tables.of(tables).registerTableSource("t", table);
                return Tally.insert(tables.from("t"));
              });
        };
    return comparison(data.rows(), stock, sluice);
  }

  /** Each run has a new catalog, which infers the columns. Stock Flink is given them. */
  static Comparison catalog(Data data) {
    Trial sluice =
        (lab, look) -> {
          String catalog;
          String table;
          if (data.encoding().inFiles()) {
            String folder = lab.store().input(data.with(Data.Trait.HEADER));
            catalog = "CREATE CATALOG c " + Ddl.withClause(Map.of("type", "csv", "path", folder));
            table = "c.csv.part0";
          } else {
            catalog = kafkaCatalog(lab.store().kafka());
            table = "c.typed." + lab.store().input(data);
          }
          String query =
              "SELECT " + String.join(", ", data.shape().type().getFieldNames()) + " FROM " + table;
          return lab.cluster().run(new Job(Map.of(), List.of(catalog, query), look));
        };
    return comparison(data.rows(), Read.of(data).on(Side.STOCK), sluice);
  }

  static String kafkaCatalog(LocalKafka kafka) {
    return "CREATE CATALOG c "
        + Ddl.withClause(
            Map.of("type", "kafka", "properties.bootstrap.servers", kafka.bootstrapServers()));
  }

  /** From a stream of tuples to a table, and back to a stream of rows. */
  static Comparison bridge(long rows) {
    return comparison(rows, bridge(Side.STOCK, rows), bridge(Side.SLUICE, rows));
  }

  /** From a topic to CSV files, with checkpoints, up to the records that are there. */
  static Comparison streamingQuery(Data data) {
    Data output = Data.of(data.shape(), Encoding.CSV, data.rows());
    return comparison(
        data.rows(), toFiles(Side.STOCK, data, output), toFiles(Side.SLUICE, data, output));
  }

  private static Comparison comparison(long rows, Trial stock, Trial sluice) {
    return new Comparison(rows, stock, sluice, 1, Comparison.Kind.SAME_VALUES);
  }

  private static TableDescriptor descriptor(Store store, Data data) throws Exception {
    if (data.encoding().inFiles()) {
      CsvTable.Builder builder = CsvTable.builder().path(store.input(data));
      DataType.getFields(data.shape().dataType())
          .forEach(field -> builder.field(field.getName(), field.getDataType()));
      return builder.build();
    }
    Properties properties = new Properties();
    properties.put("bootstrap.servers", store.kafka().bootstrapServers());
    return KafkaTable.json(store.input(data), properties, data.shape().type());
  }

  private static Trial bridge(Side side, long rows) {
    return (lab, look) -> {
      StreamExecutionEnvironment streams = lab.cluster().streams(Job.STREAMING);
      StreamTableEnvironment tables = Cluster.tables(streams);
      DataStream<Tuple3<Long, String, Integer>> orders =
          streams
              .fromSequence(1, lab.store().scaled(rows))
              .map(id -> Tuple3.of(id, "product " + id % 100, (int) (id % 7)))
              .returns(Types.TUPLE(Types.LONG, Types.STRING, Types.INT));
      return Tally.time(
          look,
          () -> {
            Tables bridge = Tables.of(tables);
            DataStream<Row> result =
                side == Side.STOCK
                    ? tables.toDataStream(
                        tables.fromDataStream(orders).as("id", "product", "amount"))
                    : bridge.toAppendStream(
                        bridge.fromDataStream(orders, "id", "product", "amount"), Row.class);
            result.sinkTo(Tally.ofRows());
            return streams.execute();
          });
    };
  }

  private static Trial toFiles(Side side, Data data, Data output) {
    return (lab, look) -> {
      Store store = lab.store();
      Ddl source = side.table(store, data, store.input(data));
      String folder = store.empty(output);
      String state = store.newFolder().toUri().toString();
      Outcome outcome;
      if (side == Side.STOCK) {
        Map<String, String> config = new HashMap<>(Job.CHECKPOINTED);
        config.put("execution.checkpointing.dir", state);
        String sink = side.table(store, output, folder).create("t");
        outcome =
            lab.cluster()
                .run(
                    new Job(
                        config,
                        List.of(source.create("s"), sink, "INSERT INTO t SELECT * FROM s"),
                        look));
      } else {
        StreamTableEnvironment tables = lab.cluster().tables(Job.STREAMING);
        outcome =
            Tally.time(
                look,
                () -> {
                  tables.executeSql(source.without("scan.bounded.mode").create("s"));
                  try (RunningQuery query =
                      StreamingQuery.of(tables.from("s"))
                          .sink(SinkType.CSV)
                          .path(folder)
                          .trigger(Trigger.ONCE)
                          .checkpointLocation(state)
                          .start()) {
                    return query.awaitTermination(Duration.ofMinutes(10));
                  }
                });
      }
      Rows rows = look.checksum() ? Write.readBack(store, lab.cluster(), output, folder) : null;
      store.delete(output, folder);
      return outcome.withRows(rows);
    };
  }
}
