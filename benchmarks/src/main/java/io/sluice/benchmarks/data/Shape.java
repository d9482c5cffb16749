package io.sluice.benchmarks.data;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** A table's columns, and the random rows that fill them. */
public enum Shape {
  MIXED(mixedColumns(), 20_000, Text.SHORT),
  NARROW("id BIGINT, name STRING, price DOUBLE", 20_000, Text.SHORT),
  WIDE(wideColumns(), 1_000, Text.SHORT),
  NESTED(
      "id BIGINT, buyer ROW<name STRING, age INT, address ROW<city STRING, zip INT>>,"
          + " items ARRAY<ROW<sku STRING, quantity INT, price DOUBLE>>, tags ARRAY<STRING>,"
          + " counters MAP<STRING, INT>",
      20_000,
      Text.SHORT),
  LONG_TEXT("id BIGINT, title STRING, body STRING", 2_000, Text.LONG),
  NON_ASCII(mixedColumns(), 20_000, Text.NON_ASCII);

  /** Two columns of {@link #MIXED}, for the queries that read few. */
  public static final String TWO_COLUMNS = "id, price";

  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);

  private final String columns;
  private final int distinctRows;
  private final Text text;

  Shape(String columns, int distinctRows, Text text) {
    this.columns = columns;
    this.distinctRows = distinctRows;
    this.text = text;
  }

  /** As a CREATE TABLE statement lists them. */
  public String columns() {
    return columns;
  }

  public RowType type() {
    return (RowType)
        LogicalTypeParser.parse("ROW<" + columns + "> NOT NULL", getClass().getClassLoader());
  }

  public DataType dataType() {
    return TypeConversions.fromLogicalToDataType(type());
  }

  /** The distinct rows of an input of this size. A large input repeats them. */
  public List<Row> sample(long seed, long rows) {
    Random random = new Random(seed);
    RowType type = type();
    List<Row> sample = new ArrayList<>();
    for (long id = 0; id < Math.min(rows, distinctRows); id++) {
      Row row = (Row) value(type, random);
      row.setField(0, id);
      sample.add(row);
    }
    return sample;
  }

  /** The same rows, as Flink's operators pass them on. */
  public List<RowData> binarySample(long seed, long rows) {
    DataStructureConverter<Object, Object> converter =
        DataStructureConverters.getConverter(dataType());
    converter.open(getClass().getClassLoader());
    RowDataSerializer serializer = new RowDataSerializer(type());
    return sample(seed, rows).stream()
        .<RowData>map(row -> serializer.toBinaryRow((RowData) converter.toInternal(row)).copy())
        .toList();
  }

  private Object value(LogicalType type, Random random) {
    List<LogicalType> parts = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> random.nextInt(10_000);
      case BIGINT -> random.nextLong(1_000_000_000_000L);
      case DOUBLE -> random.nextInt(100_000_000) / 10_000.0 + 1;
      case DECIMAL -> BigDecimal.valueOf(random.nextInt(10_000_000), 2);
      case VARCHAR -> text.next(random);
      case DATE -> START.toLocalDate().plusDays(random.nextInt(1_000));
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          START.plus(Duration.ofMillis(random.nextLong(30_000_000_000L)));
      case ROW -> Row.of(parts.stream().map(part -> value(part, random)).toArray());
      case ARRAY -> {
        Class<?> element = parts.get(0).getDefaultConversion();
        Object[] array = (Object[]) Array.newInstance(element, random.nextInt(1, 6));
        Arrays.setAll(array, i -> value(parts.get(0), random));
        yield array;
      }
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int left = random.nextInt(1, 6); left > 0; left--) {
          map.put(value(parts.get(0), random), value(parts.get(1), random));
        }
        yield map;
      }
      default -> throw new IllegalArgumentException("No values for " + type);
    };
  }

  private static String mixedColumns() {
    return "id BIGINT, customer_id BIGINT, shop INT, quantity INT, name STRING, email STRING,"
        + " city STRING, country STRING, product STRING, status STRING, note STRING, price DOUBLE,"
        + " weight DOUBLE, score DOUBLE, total DECIMAL(12, 2), tax DECIMAL(12, 2), paid BOOLEAN,"
        + " gift BOOLEAN, due DATE, placed_at TIMESTAMP(3)";
  }

  private static String wideColumns() {
    List<String> types = List.of("BIGINT", "STRING", "INT", "DOUBLE", "STRING", "BOOLEAN");
    return IntStream.range(0, 300)
        .mapToObj(i -> "column_" + i + " " + types.get(i % types.size()))
        .collect(joining(", "));
  }

  private enum Text {
    SHORT("abcdefghijklmnopqrstuvwxyz", 6, 28),
    LONG(
        "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 etaoin shrdlu ,.\"\n",
        500,
        3_500),
    NON_ASCII("aeéüñßøжщюλΩ東京語한글😀", 6, 28);

    private final int[] letters;
    private final int shortest;
    private final int longest;

    Text(String letters, int shortest, int longest) {
      this.letters = letters.codePoints().toArray();
      this.shortest = shortest;
      this.longest = longest;
    }

    String next(Random random) {
      int[] text = new int[random.nextInt(shortest, longest + 1)];
      Arrays.setAll(text, i -> letters[random.nextInt(letters.length)]);
      return new String(text, 0, text.length);
    }
  }
}
