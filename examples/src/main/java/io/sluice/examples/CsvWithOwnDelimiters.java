package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.csv.CsvTable;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Reads a file whose cells end in {@code #}, whose lines end in {@code $}, and whose comments start
 * with {@code %}. Argument: the file, such as {@code examples/data/people.txt}.
 */
public final class CsvWithOwnDelimiters {
  private CsvWithOwnDelimiters() {}

  public static void main(String[] args) {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inBatchMode());

    TableDescriptor people =
        CsvTable.builder()
            .path(args[0])
            .field("name", DataTypes.STRING())
            .field("id", DataTypes.INT())
            .field("score", DataTypes.DOUBLE())
            .fieldDelimiter("#")
            .lineDelimiter("$")
            .ignoreFirstLine()
            .ignoreParseErrors()
            .commentPrefix("%")
            .build();
    Tables.of(tableEnv).registerTableSource("people", people);

    tableEnv.executeSql("SELECT * FROM people ORDER BY id").print();
  }
}
