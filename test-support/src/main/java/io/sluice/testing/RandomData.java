package io.sluice.testing;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;

/** Seeded schemas and rows, in Flink's internal form. */
public final class RandomData {
  private static final List<String> PIECES =
      List.of(
          "a",
          "word",
          " ",
          ",",
          ";",
          "\"",
          "'",
          "\\",
          "\n",
          "\r\n",
          "\t",
          "=",
          "é",
          "北京",
          "🚲",
          "null",
          "007",
          "{}",
          "\u0001",
          "a longer run of plain text");
  private static final LogicalType TEXT = new VarCharType(false, VarCharType.MAX_LENGTH);

  private final Random random;

  public RandomData(long seed) {
    // Nearby seeds give Random nearly the same first values.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public Random random() {
    return random;
  }

  public static LogicalType type(String sql) {
    return LogicalTypeParser.parse(sql, RandomData.class.getClassLoader());
  }

  /** The row type of a column list, such as {@code id INT, name STRING}. */
  public static RowType columns(String sql) {
    return (RowType) type("ROW<" + sql + "> NOT NULL");
  }

  /** One to eight columns of the given SQL types, and rows, arrays and maps down to a depth. */
  public RowType rowType(List<String> scalars, int depth) {
    List<RowType.RowField> fields = new ArrayList<>();
    for (int i = random.nextInt(8); i >= 0; i--) {
      fields.add(new RowType.RowField("f" + fields.size(), anyType(scalars, depth)));
    }
    return new RowType(false, fields);
  }

  private LogicalType anyType(List<String> scalars, int depth) {
    LogicalType type =
        switch (depth == 0 ? -1 : random.nextInt(16)) {
          case 0, 1, 2 -> rowType(scalars, depth - 1);
          case 3, 4 -> new ArrayType(anyType(scalars, depth - 1));
          case 5 -> new MapType(TEXT, anyType(scalars, depth - 1));
          case 6 -> new MultisetType(TEXT);
          default -> type(pick(scalars));
        };
    return type.copy(random.nextInt(5) > 0);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public RowData row(RowType type) {
    return GenericRowData.of(type.getChildren().stream().map(this::value).toArray());
  }

  public @Nullable Object value(LogicalType type) {
    if (type.isNullable() && random.nextInt(8) == 0) {
      return null;
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> random.nextBoolean();
      case TINYINT -> (byte) random.nextInt();
      case SMALLINT -> (short) random.nextInt();
      case INTEGER -> random.nextInt() >> random.nextInt(32);
      case BIGINT -> random.nextLong() >> random.nextInt(64);
      case FLOAT -> (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-20, 20)));
      case DOUBLE -> random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
      case DECIMAL -> decimal((DecimalType) type);
      case CHAR, VARCHAR -> StringData.fromString(text());
      case BINARY, VARBINARY -> bytes();
      case DATE -> random.nextInt(-200_000, 200_000);
      case TIME_WITHOUT_TIME_ZONE -> (int) cut(random.nextInt(86_400_000), 3, type);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(type);
      case ROW -> row((RowType) type);
      case ARRAY -> new GenericArrayData(several(() -> value(type.getChildren().get(0))).toArray());
      case MAP -> map(type.getChildren().get(0), type.getChildren().get(1));
      case MULTISET -> map(type.getChildren().get(0), new IntType(false));
      default -> throw new IllegalArgumentException("No random values of " + type);
    };
  }

  /** Text with the characters that formats find hard. */
  public String text() {
    return String.join("", several(() -> pick(PIECES)));
  }

  /** An internal value as lists, maps and scalars, which compare by content. */
  public static @Nullable Object plain(@Nullable Object value, LogicalType type) {
    List<LogicalType> children = type.getChildren();
    if (value instanceof RowData row) {
      return IntStream.range(0, children.size())
          .mapToObj(
              i ->
                  plain(
                      RowData.createFieldGetter(children.get(i).copy(true), i).getFieldOrNull(row),
                      children.get(i)))
          .toList();
    } else if (value instanceof ArrayData array) {
      return elements(array, children.get(0));
    } else if (value instanceof MapData map) {
      List<?> keys = elements(map.keyArray(), children.get(0));
      List<?> values =
          elements(map.valueArray(), children.size() > 1 ? children.get(1) : new IntType());
      Map<Object, Object> entries = new LinkedHashMap<>();
      IntStream.range(0, keys.size()).forEach(i -> entries.put(keys.get(i), values.get(i)));
      return entries;
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof StringData || value instanceof DecimalData ? value.toString() : value;
  }

  private static List<?> elements(ArrayData array, LogicalType type) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    return IntStream.range(0, array.size())
        .mapToObj(i -> plain(getter.getElementOrNull(array, i), type))
        .toList();
  }

  private <T extends @Nullable Object> List<T> several(Supplier<T> next) {
    return IntStream.range(0, random.nextInt(5)).mapToObj(i -> next.get()).toList();
  }

  private MapData map(LogicalType keyType, LogicalType valueType) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    several(() -> value(keyType.copy(false))).forEach(key -> entries.put(key, value(valueType)));
    return new GenericMapData(entries);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(20)];
    random.nextBytes(bytes);
    return bytes;
  }

  private DecimalData decimal(DecimalType type) {
    BigInteger bound = BigInteger.TEN.pow(random.nextInt(type.getPrecision()) + 1);
    BigDecimal value = new BigDecimal(new BigInteger(130, random).mod(bound), type.getScale());
    return DecimalData.fromBigDecimal(
        random.nextBoolean() ? value : value.negate(), type.getPrecision(), type.getScale());
  }

  private TimestampData timestamp(LogicalType type) {
    long nanos = cut(random.nextInt(1_000_000_000), 9, type);
    long seconds = random.nextLong(-4_000_000_000L, 8_000_000_000L);
    return TimestampData.fromEpochMillis(
        seconds * 1000 + nanos / 1_000_000, (int) (nanos % 1_000_000));
  }

  private static long cut(long fraction, int digits, LogicalType type) {
    long unit = (long) Math.pow(10, Math.max(0, digits - LogicalTypeChecks.getPrecision(type)));
    return fraction - fraction % unit;
  }
}
