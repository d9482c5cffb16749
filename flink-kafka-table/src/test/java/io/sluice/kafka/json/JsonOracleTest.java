package io.sluice.kafka.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.testing.RandomData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random rows, written by stock flink-json and read by Sluice, and the other way round. */
class JsonOracleTest {
  private static final List<String> SCALARS =
      List.of(
          "BOOLEAN",
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(12, 2)",
          "DECIMAL(38, 12)",
          "STRING",
          "STRING",
          "BYTES",
          "DATE",
          "TIME(0)",
          "TIMESTAMP(3)",
          "TIMESTAMP(9)",
          "TIMESTAMP_LTZ(0)",
          "TIMESTAMP_LTZ(6)");

  static IntStream seeds() {
    return IntStream.range(0, 80);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsWhatStockWritesUnderAnyProjection(int seed) throws Exception {
    RandomData data = new RandomData(seed);
    RowType type = data.rowType(SCALARS, 3);
    SerializationSchema<RowData> stock =
        new JsonRowDataSerializationSchema(
            type, standard(seed), MapNullKeyMode.FAIL, "null", seed % 3 == 0, seed % 5 == 0);
    stock.open(null);
    List<int[]> paths = new ArrayList<>();
    project(type, new int[0], data.random(), paths);
    Collections.shuffle(paths, data.random());
    JsonFixture sluice =
        new JsonFixture(
            ScanPlan.of(type).project(paths.toArray(int[][]::new)),
            data.pick(List.of(OnError.values())));

    for (int i = 0; i < 25; i++) {
      RowData row = data.row(type);
      Object whole = RandomData.plain(row, type);
      List<Object> expected = paths.stream().map(path -> follow(whole, path)).toList();
      assertThat(sluice.read(stock.serialize(row))).containsExactly(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void stockReadsWhatIsWritten(int seed) throws Exception {
    RandomData data = new RandomData(seed);
    RowType type = data.rowType(SCALARS, 3);
    DeserializationSchema<RowData> stock =
        new JsonParserRowDataDeserializationSchema(
            type, InternalTypeInfo.of(type), false, false, standard(seed));
    stock.open(null);
    RecordEncoder sluice =
        JsonFixture.format("timestamp-format.standard", standard(seed).name().replace('_', '-'))
            .encoder(type, IntStream.range(0, type.getFieldCount()).toArray());
    RowDataSerializer binary = new RowDataSerializer(type);

    for (int i = 0; i < 25; i++) {
      RowData row = data.row(type);
      byte[] record = sluice.encode(i % 2 == 0 ? row : binary.toBinaryRow(row), "topic");
      assertThat(RandomData.plain(stock.deserialize(record), type))
          .isEqualTo(RandomData.plain(row, type));
    }
  }

  private static TimestampFormat standard(int seed) {
    return seed % 2 == 0 ? TimestampFormat.SQL : TimestampFormat.ISO_8601;
  }

  private static void project(RowType type, int[] parent, Random random, List<int[]> paths) {
    for (int field = 0; field < type.getFieldCount(); field++) {
      int[] path = Arrays.copyOf(parent, parent.length + 1);
      path[parent.length] = field;
      if (type.getTypeAt(field) instanceof RowType nested && random.nextBoolean()) {
        project(nested, path, random, paths);
      } else if (random.nextInt(3) > 0) {
        paths.add(path);
      }
    }
  }

  private static Object follow(Object row, int[] path) {
    Object value = row;
    for (int field : path) {
      value = value == null ? null : ((List<?>) value).get(field);
    }
    return value;
  }
}
