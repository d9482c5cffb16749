package io.sluice.kafka.avro;

import static io.sluice.testing.RandomData.plain;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.ScanPlan;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.formats.avro.AvroFormatOptions.AvroEncoding;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;
import org.apache.flink.formats.avro.AvroRowDataSerializationSchema;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded random tables, with Flink's own format as the oracle. */
class StockAvroTest {
  static final List<String> STOCK_TYPES =
      List.of(
          "BOOLEAN;TINYINT;SMALLINT;INT;BIGINT;FLOAT;DOUBLE;STRING;BYTES;DATE;TIME(0);TIME(3);TIMESTAMP(0);TIMESTAMP(3);DECIMAL(5,2);DECIMAL(18,0);DECIMAL(38,10)"
              .split(";"));

  @Test
  void takesEveryStockOption() {
    assertThat(new AvroFormatFactory().options().stream().map(ConfigOption::key))
        .containsAll(
            new org.apache.flink.formats.avro.AvroFormatFactory()
                .optionalOptions().stream().map(ConfigOption::key).toList());
  }

  @Test
  void derivesTheSameSchemaToTheLetter() {
    for (int seed = 0; seed < 300; seed++) {
      RowType type = new RandomData(seed).rowType(STOCK_TYPES, 3);
      for (boolean legacy : new boolean[] {true, false}) {
        assertThat(DerivedSchema.of(type, legacy))
            .hasToString(AvroSchemaConverter.convertToSchema(type, legacy).toString());
      }
    }
    RowType fine = RandomData.columns("a TIMESTAMP(6), b TIMESTAMP_LTZ(3), c TIMESTAMP_LTZ(6)");
    assertThat(DerivedSchema.of(fine, false))
        .hasToString(AvroSchemaConverter.convertToSchema(fine, false).toString());
  }

  @ParameterizedTest
  @EnumSource
  void eachReadsWhatTheOtherWroteUnderAnyProjection(AvroEncoding encoding) throws Exception {
    for (int seed = 0; seed < 200; seed++) {
      RandomData data = new RandomData(seed);
      RowType type = data.rowType(STOCK_TYPES, 3);
      var stockWriter = new AvroRowDataSerializationSchema(type, encoding);
      var stockReader =
          new AvroRowDataDeserializationSchema(type, InternalTypeInfo.of(type), encoding);
      stockWriter.open(null);
      stockReader.open(null);
      int[][] paths = projection(type, data.random());
      Codec whole = new Codec(ScanPlan.of(type), "encoding", encoding.toString());
      Codec part = new Codec(ScanPlan.of(type).project(paths), "encoding", encoding.toString());
      for (int i = 0; i < 10; i++) {
        RowData row = data.row(type);
        Object expected = plain(row, type);
        byte[] record = stockWriter.serialize(row);
        assertThat(whole.read(record)).as("seed %d", seed).isEqualTo(expected);
        assertThat(part.read(record))
            .as("seed %d", seed)
            .isEqualTo(Arrays.stream(paths).map(path -> at(expected, path)).toList());
        for (RowData form : List.of(row, whole.lastRow())) {
          assertThat(plain(stockReader.deserialize(whole.write(form)), type))
              .as("seed %d", seed)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void keepsTypesThatStockFlinkCannot() {
    List<String> types =
        List.of("TIMESTAMP(6)", "TIMESTAMP(9)", "TIMESTAMP_LTZ(3)", "TIMESTAMP_LTZ(6)", "TIME(6)");
    for (int seed = 0; seed < 100; seed++) {
      RandomData data = new RandomData(seed);
      RowType type = data.rowType(types, 2);
      Codec codec = new Codec(ScanPlan.of(type), "timestamp_mapping.legacy", "" + (seed % 2 == 0));
      RowData row = data.row(type);
      assertThat(codec.read(codec.write(row))).isEqualTo(plain(row, type));
    }
  }

  @Test
  void aDamagedRecordIsBrokenUnderEveryProjectionOrIsOneThatAvroReads() throws IOException {
    int broken = 0;
    for (int seed = 0; seed < 300; seed++) {
      RandomData data = new RandomData(seed);
      Random random = data.random();
      RowType type = data.rowType(STOCK_TYPES, 3);
      Schema schema = DerivedSchema.of(type, true);
      Codec whole = new Codec(ScanPlan.of(type));
      Codec part = new Codec(ScanPlan.of(type).project(projection(type, random)));
      for (int i = 0; i < 30; i++) {
        RowData row = data.row(type);
        byte[] good = whole.write(row);
        byte[] damaged =
            Arrays.copyOf(good, Math.max(1, good.length + random.nextInt(-1, 2) * (i % 2)));
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        boolean isBroken = whole.show(damaged).startsWith("BROKEN");
        assertThat(part.show(damaged).startsWith("BROKEN")).isEqualTo(isBroken);
        if (isBroken) {
          broken++;
        } else {
          BinaryDecoder avro = DecoderFactory.get().binaryDecoder(damaged, null);
          new GenericDatumReader<>(schema).read(null, avro);
          assertThat(avro.isEnd()).isTrue();
        }
        assertThat(whole.read(good)).isEqualTo(plain(row, type));
      }
    }
    assertThat(broken).isBetween(1000, 8000);
  }

  private static int[][] projection(RowType type, Random random) {
    List<int[]> paths = new ArrayList<>();
    collect(type, new int[0], random, paths);
    Collections.shuffle(paths, random);
    return paths.toArray(int[][]::new);
  }

  private static void collect(RowType type, int[] parent, Random random, List<int[]> paths) {
    for (int i = 0; i < type.getFieldCount(); i++) {
      int[] path = IntStream.concat(Arrays.stream(parent), IntStream.of(i)).toArray();
      if (type.getTypeAt(i) instanceof RowType nested && random.nextBoolean()) {
        collect(nested, path, random, paths);
      } else if (random.nextBoolean()) {
        paths.add(path);
      }
    }
  }

  private static Object at(Object row, int[] path) {
    Object value = row;
    for (int index : path) {
      value = value == null ? null : ((List<?>) value).get(index);
    }
    return value;
  }
}
