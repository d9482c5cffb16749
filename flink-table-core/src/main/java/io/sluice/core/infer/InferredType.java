package io.sluice.core.infer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The type of one column or nested field, widened by each value that it is shown. It holds all of
 * them unchanged, or else it is STRING. The order of the values does not matter, and NULLs need not
 * be shown: every inferred type is nullable.
 */
@Internal
public final class InferredType {
  /** Below this depth, a value is its JSON text. */
  public static final int MAX_DEPTH = 16;

  /** A nested object with more names than this uses them as data, and is a MAP. */
  public static final int MAX_NESTED_FIELDS = 200;

  /** A record with more names than this is no table. */
  public static final int MAX_COLUMNS = 2000;

  private enum Kind {
    BOOLEAN,
    NUMBER,
    TIME,
    OBJECT,
    ARRAY,
    TEXT
  }

  private final int depth;
  private final Set<Kind> seen = EnumSet.noneOf(Kind.class);
  private final SeenNumbers numbers = new SeenNumbers();
  private final SeenTimes times = new SeenTimes();
  private final Map<String, InferredType> fields = new LinkedHashMap<>();
  private @Nullable InferredType element;
  private boolean nonFinite;

  /** The type of a CSV column, or of a whole JSON record. */
  public InferredType() {
    this(0);
  }

  private InferredType(int depth) {
    this.depth = depth;
  }

  /**
   * Text that does not say what it is, as a CSV cell: true or false, a number with a decimal point,
   * a time in SQL or ISO-8601 spelling, or a string. Spaces around it are ignored.
   */
  public void addCell(byte[] text, int start, int end) {
    if (isString()) {
      return;
    }
    int from = start;
    int to = end;
    while (from < to && (text[from] == ' ' || text[from] == '\t')) {
      from++;
    }
    while (from < to && (text[to - 1] == ' ' || text[to - 1] == '\t')) {
      to--;
    }
    String cell = new String(text, from, to - from, ISO_8859_1);
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      addBoolean();
    } else if (SeenNumbers.isQuantity(cell)) {
      addNumber(cell);
    } else {
      addString(text, from, to);
    }
  }

  /** A value that is known to be a string, as JSON's are. It may still spell a time. */
  public void addString(byte[] text, int from, int to) {
    seen.add(times.add(text, from, to) ? Kind.TIME : Kind.TEXT);
  }

  /** A value that only a STRING holds. */
  public void addText() {
    seen.add(Kind.TEXT);
  }

  /** A value that is known to be a number, such as {@code -1.5E3}. */
  public void addNumber(String text) {
    seen.add(numbers.add(text) ? Kind.NUMBER : Kind.TEXT);
  }

  /** NaN or an infinity, which among numbers needs a DOUBLE, and otherwise is a word. */
  public void addNonFinite() {
    nonFinite = true;
  }

  public void addBoolean() {
    seen.add(Kind.BOOLEAN);
  }

  /** An object, whose values go to {@link #field}. */
  public void addObject() {
    seen.add(depth < MAX_DEPTH ? Kind.OBJECT : Kind.TEXT);
  }

  public InferredType field(String name) {
    InferredType field = fields.get(name);
    if (field == null) {
      field = new InferredType(depth + 1);
      // One name past the limit settles the matter, and more would only fill the heap.
      if (fields.size() <= (depth == 0 ? MAX_COLUMNS : MAX_NESTED_FIELDS)) {
        fields.put(name, field);
      }
    }
    return field;
  }

  /** An array, whose values go to the result. */
  public InferredType addArray() {
    seen.add(depth < MAX_DEPTH ? Kind.ARRAY : Kind.TEXT);
    if (element == null) {
      element = new InferredType(depth + 1);
    }
    return element;
  }

  /** Whether the type is STRING whatever comes, so that further values can be passed over. */
  public boolean isString() {
    return seen.size() > 1 || seen.contains(Kind.TEXT);
  }

  public boolean hasTooManyColumns() {
    return fields.size() > MAX_COLUMNS;
  }

  public DataType type() {
    if (seen.size() != 1) {
      return DataTypes.STRING();
    } else if (nonFinite) {
      return seen.contains(Kind.NUMBER) && numbers.fitDoubles()
          ? DataTypes.DOUBLE()
          : DataTypes.STRING();
    }
    return switch (seen.iterator().next()) {
      case BOOLEAN -> DataTypes.BOOLEAN();
      case NUMBER -> numbers.type();
      case TIME -> times.type();
      case OBJECT -> objectType();
      case ARRAY -> DataTypes.ARRAY(addArray().type());
      case TEXT -> DataTypes.STRING();
    };
  }

  /** The fields in the order of their first appearance, but for those whose name is blank. */
  public List<DataTypes.Field> fields() {
    return fields.entrySet().stream()
        .filter(field -> !field.getKey().isBlank())
        .map(field -> DataTypes.FIELD(field.getKey(), field.getValue().type()))
        .toList();
  }

  private DataType objectType() {
    if (fields.isEmpty()) {
      return DataTypes.STRING();
    }
    return fields.size() > MAX_NESTED_FIELDS || fields.keySet().stream().anyMatch(String::isBlank)
        ? DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING())
        : DataTypes.ROW(fields());
  }
}
