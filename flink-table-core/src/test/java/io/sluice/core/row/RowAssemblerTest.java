package io.sluice.core.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.testing.RandomData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowAssemblerTest {
  private static final List<String> SCALARS =
      List.of(
          "BOOLEAN",
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(9, 2)",
          "DECIMAL(30, 4)",
          "STRING",
          "BYTES",
          "DATE",
          "TIMESTAMP(3)",
          "TIMESTAMP_LTZ(9)");

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalValuesGiveEqualBytesInWhateverOrderTheyAreSet(int seed) {
    RandomData data = new RandomData(seed);
    RowType type = data.rowType(SCALARS, 3);
    RowAssembler assembler = new RowAssembler(ScanPlan.of(type), OnError.FAIL);
    RowTarget root =
        assembler.valueColumns(type, IntStream.range(0, type.getFieldCount()).toArray());
    boolean hasMap =
        LogicalTypeChecks.hasNested(
            type, t -> t.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET));
    for (int i = 0; i < 20; i++) {
      RowData row = data.row(type);
      assembler.begin();
      fill(root, row, data.random());
      BinaryRowData first = assembler.finish().copy();
      assembler.begin();
      fill(root, row, data.random());

      assertThat(assembler.finish()).isEqualTo(first);
      assertThat(assembler.worstFault()).isNull();
      assertThat(RandomData.plain(first, type)).isEqualTo(RandomData.plain(row, type));
      // Flink keeps a map's entries in the order given; arrays it pads with stale bytes.
      if (!hasMap && !LogicalTypeChecks.hasNested(type, t -> t.is(LogicalTypeRoot.ARRAY))) {
        assertThat(first).isEqualTo(new RowDataSerializer(type).toBinaryRow(row));
      }
    }
  }

  @Test
  void onlyReadFieldsHaveTargetsUnlessThePolicyChecksOthers() {
    RowType type =
        RandomData.columns("a INT, b ROW<x INT, y INT NOT NULL, z INT>, c INT, d INT NOT NULL");
    ScanPlan plan = ScanPlan.of(type).project(new int[] {1, 0});

    assertThat(paths(plan, OnError.FAIL)).containsExactly("b.x");
    assertThat(paths(plan, OnError.NULL)).containsExactly("b.x", "b.y", "d");
    assertThat(paths(plan, OnError.SKIP)).containsExactly("a", "b.x", "b.y", "b.z", "c", "d");
  }

  private static List<String> paths(ScanPlan plan, OnError mode) {
    RowTarget root =
        new RowAssembler(plan, mode).valueColumns(plan.physicalType(), new int[] {0, 1, 2, 3});
    return root.fields().stream()
        .flatMap(field -> field instanceof RowTarget row ? row.fields().stream() : Stream.of(field))
        .map(Target::path)
        .toList();
  }

  private static void fill(RowTarget target, RowData row, Random random) {
    target.begin();
    for (int field : shuffled(target.fields().size(), random)) {
      copy(target.fields().get(field), row, field, random);
    }
    target.end();
  }

  private static void copy(Target target, RowData from, int at, Random random) {
    Object value = RowData.createFieldGetter(target.type().copy(true), at).getFieldOrNull(from);
    if (value instanceof RowData row) {
      fill((RowTarget) target, row, random);
    } else if (value instanceof ArrayData elements && target instanceof ArrayTarget array) {
      array.begin();
      for (int i = 0; i < elements.size(); i++) {
        copy(array.element(), new ArrayAsRow(elements), i, random);
        array.add();
      }
      array.end();
    } else if (value instanceof MapData entries && target instanceof MapTarget map) {
      map.begin();
      for (int i : shuffled(entries.size(), random)) {
        copy(map.key(), new ArrayAsRow(entries.keyArray()), i, random);
        copy(map.value(), new ArrayAsRow(entries.valueArray()), i, random);
        map.add();
      }
      map.end();
    } else if (value instanceof StringData text) {
      target.setText(text.toBytes(), 0, text.toBytes().length);
    } else if (value instanceof DecimalData decimal) {
      assertThat(target.setNumber(decimal.toBigDecimal())).isTrue();
    } else if (value != null) {
      target.internalSetter().accept(value);
    }
  }

  private static List<Integer> shuffled(int count, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, random);
    return order;
  }
}
