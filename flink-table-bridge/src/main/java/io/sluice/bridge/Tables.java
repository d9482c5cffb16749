package io.sluice.bridge;

import io.sluice.core.scan.Inputs;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.utils.EncodingUtils;
import org.apache.flink.types.RowKind;

/**
 * Registers streams, collections, sources and sinks as tables, and turns tables back into streams.
 *
 * <p>A table's name is never parsed: {@code kafka-source} and {@code a.b} are each one name, in the
 * current database. Fields that are not given are derived from the elements' type. Given ones go by
 * position for tuples, rows and single values, and by name for POJOs and records; {@link Field}
 * renames them and adds time columns.
 */
public final class Tables {
  private final StreamTableEnvironmentImpl environment;

  private Tables(StreamTableEnvironmentImpl environment) {
    this.environment = environment;
  }

  public static Tables of(StreamTableEnvironment environment) {
    return new Tables((StreamTableEnvironmentImpl) environment);
  }

  /** Registers a query's result. */
  public void registerTable(String name, Table table) {
    register(name, path -> environment.createTemporaryView(path, table));
  }

  /** Registers a table to read from. */
  public void registerTableSource(String name, TableDescriptor source) {
    register(name, path -> environment.createTemporaryTable(path, source));
  }

  /** Registers a table to insert into. */
  public void registerTableSink(String name, TableDescriptor sink) {
    registerTableSource(name, sink);
  }

  /** A stream as a table, with the fields of its type. */
  public Table fromDataStream(DataStream<?> stream) {
    return fromDataStream(stream, new Field[0]);
  }

  /** A stream as a table, with these fields. */
  public Table fromDataStream(DataStream<?> stream, String... fields) {
    return fromDataStream(stream, named(fields));
  }

  /** A stream as a table, with renamed or time fields. */
  public Table fromDataStream(DataStream<?> stream, Field... fields) {
    return StreamColumns.toTable(environment, stream, List.of(fields));
  }

  /** A bounded or unbounded stream as a table, with the fields of its type. */
  public Table toTable(DataStream<?> stream) {
    return fromDataStream(stream, new Field[0]);
  }

  /** A bounded or unbounded stream as a table, with these fields. */
  public Table toTable(DataStream<?> stream, String... fields) {
    return fromDataStream(stream, named(fields));
  }

  /** A bounded or unbounded stream as a table, with renamed or time fields. */
  public Table toTable(DataStream<?> stream, Field... fields) {
    return fromDataStream(stream, fields);
  }

  /** Registers a stream, with the fields of its type. */
  public void registerDataStream(String name, DataStream<?> stream) {
    registerTable(name, fromDataStream(stream, new Field[0]));
  }

  /** Registers a stream, with these fields. */
  public void registerDataStream(String name, DataStream<?> stream, String... fields) {
    registerTable(name, fromDataStream(stream, named(fields)));
  }

  /** Registers a stream, with renamed or time fields. */
  public void registerDataStream(String name, DataStream<?> stream, Field... fields) {
    registerTable(name, fromDataStream(stream, fields));
  }

  /** A stream that must be bounded as a table, with the fields of its type. */
  public Table fromDataSet(DataStream<?> bounded) {
    return fromDataStream(requireBounded(bounded), new Field[0]);
  }

  /** A stream that must be bounded as a table, with these fields. */
  public Table fromDataSet(DataStream<?> bounded, String... fields) {
    return fromDataStream(requireBounded(bounded), named(fields));
  }

  /** A stream that must be bounded as a table, with renamed or time fields. */
  public Table fromDataSet(DataStream<?> bounded, Field... fields) {
    return fromDataStream(requireBounded(bounded), fields);
  }

  /** A collection as a table, with the fields of its type. */
  public Table fromDataSet(Collection<?> elements) {
    return fromDataStream(streamOf(elements), new Field[0]);
  }

  /** A collection as a table, with these fields. */
  public Table fromDataSet(Collection<?> elements, String... fields) {
    return fromDataStream(streamOf(elements), named(fields));
  }

  /** A collection as a table, with renamed or time fields. */
  public Table fromDataSet(Collection<?> elements, Field... fields) {
    return fromDataStream(streamOf(elements), fields);
  }

  /** Registers a stream that must be bounded, with the fields of its type. */
  public void registerDataSet(String name, DataStream<?> bounded) {
    registerTable(name, fromDataSet(bounded, new Field[0]));
  }

  /** Registers a stream that must be bounded, with these fields. */
  public void registerDataSet(String name, DataStream<?> bounded, String... fields) {
    registerTable(name, fromDataSet(bounded, named(fields)));
  }

  /** Registers a stream that must be bounded, with renamed or time fields. */
  public void registerDataSet(String name, DataStream<?> bounded, Field... fields) {
    registerTable(name, fromDataSet(bounded, fields));
  }

  /** Registers a collection, with the fields of its type. */
  public void registerDataSet(String name, Collection<?> elements) {
    registerTable(name, fromDataSet(elements, new Field[0]));
  }

  /** Registers a collection, with these fields. */
  public void registerDataSet(String name, Collection<?> elements, String... fields) {
    registerTable(name, fromDataSet(elements, named(fields)));
  }

  /** Registers a collection, with renamed or time fields. */
  public void registerDataSet(String name, Collection<?> elements, Field... fields) {
    registerTable(name, fromDataSet(elements, fields));
  }

  /**
   * The rows of a table that never updates. Columns go by name to a POJO or record, and by position
   * to a tuple, a row or a single value.
   */
  public <T> DataStream<T> toAppendStream(Table table, Class<T> type) {
    TypedTable typed = typed(table, type);
    return environment.toDataStream(typed.table(), typed.elementType());
  }

  /** The changes of any table. An update is the old row, then the new one. */
  public <T> DataStream<Tuple2<RowKind, T>> toChangelogStream(Table table, Class<T> type) {
    TypedTable typed = typed(table, type);
    Schema schema = Schema.newBuilder().fromRowDataType(typed.rowType()).build();
    return environment
        .toChangelogStream(typed.table(), schema, ChangelogMode.all())
        .map(new RowToChange<>(typed, type))
        .returns(Types.TUPLE(Types.ENUM(RowKind.class), ExternalTypeInfo.of(typed.elementType())));
  }

  private TypedTable typed(Table table, Class<?> type) {
    return TypedTable.of(table, type, environment.getCatalogManager().getDataTypeFactory());
  }

  /** The one way into the catalog, which the planner sees as a Calcite schema. */
  private void register(String name, Consumer<String> createAtPath) {
    if (name.isBlank()) {
      throw new ValidationException("A table needs a name.");
    }
    if (Arrays.asList(environment.listTemporaryTables()).contains(name)) {
      throw new ValidationException("A table named '" + name + "' is already registered.");
    }
    createAtPath.accept(EncodingUtils.escapeIdentifier(name));
  }

  private DataStream<?> streamOf(Collection<?> elements) {
    if (elements.isEmpty()) {
      throw new ValidationException(
          "An empty collection does not show its type. Pass env.fromData(elements, type).");
    }
    return environment.execEnv().fromData(elements);
  }

  private static DataStream<?> requireBounded(DataStream<?> stream) {
    Optional<Transformation<?>> endless = Inputs.firstEndless(stream);
    if (endless.isPresent()) {
      throw new ValidationException(
          "A data set must be bounded, but the source '%s' is not. Use fromDataStream or registerDataStream."
              .formatted(endless.get().getName()));
    }
    return stream;
  }

  private static Field[] named(String[] names) {
    return Arrays.stream(names).map(Field::of).toArray(Field[]::new);
  }
}
