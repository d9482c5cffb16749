package io.sluice.query;

import static io.sluice.query.Refusals.require;
import static org.apache.flink.table.api.Expressions.$;

import io.sluice.query.sink.ChangedRows;
import io.sluice.query.sink.ConsoleSpool;
import io.sluice.query.sink.FileFormats;
import io.sluice.query.sink.FileOutput;
import io.sluice.query.sink.KafkaOutput;
import io.sluice.query.sink.Publisher;
import io.sluice.query.sink.RowOrder;
import io.sluice.query.sink.TextTable;
import io.sluice.query.sink.WholeResult;
import io.sluice.query.state.Fence;
import io.sluice.query.state.Folders;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** Joins a query to its sink, in its output mode. */
final class Output {
  private final StreamTableEnvironmentImpl tables;
  private final Table query;
  private final QueryPlan plan;
  private final Settings settings;
  private final String queryId;
  private final ZoneId zone;
  private final DataType rowType;

  Output(
      StreamTableEnvironmentImpl tables,
      Table query,
      QueryPlan plan,
      Settings settings,
      String queryId) {
    this.tables = tables;
    this.query = withoutTimeAttributes(query);
    this.plan = plan;
    this.settings = settings;
    this.queryId = queryId;
    zone = tables.getConfig().getLocalTimeZone();
    rowType =
        DataTypes.ROW(
            query.getResolvedSchema().getColumns().stream()
                .map(column -> DataTypes.FIELD(column.getName(), plainType(column)))
                .toList());
    require(
        settings.mode() != OutputMode.APPEND || !plan.updates(),
        "This query changes rows after it has given them, so the output mode append cannot write it. Use the output mode %s, or aggregate by windows of time.",
        settings.sink() == SinkType.CONSOLE
            ? "update or complete"
            : settings.sink() == SinkType.KAFKA ? "update" : "complete");
  }

  /** Flink makes no stream of a table that has two event-time columns. */
  private static Table withoutTimeAttributes(Table query) {
    return query.select(
        query.getResolvedSchema().getColumns().stream()
            .map(
                column ->
                    isTimeAttribute(column)
                        ? $(column.getName()).cast(plainType(column)).as(column.getName())
                        : $(column.getName()))
            .toArray(Expression[]::new));
  }

  private static boolean isTimeAttribute(Column column) {
    LogicalType type = column.getDataType().getLogicalType();
    return type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.isTimeAttribute(type);
  }

  private static DataType plainType(Column column) {
    return TypeConversions.fromLogicalToDataType(
        LogicalTypeUtils.removeTimeAttributes(column.getDataType().getLogicalType()));
  }

  /** Returns the last steps of the job. */
  List<Transformation<?>> attach(ConsoleSpool spool, Fence fence) throws IOException {
    if (settings.sink() == SinkType.KAFKA) {
      return tables.getPlanner().translate(List.of(kafkaInsert()));
    }
    if (settings.sink() == SinkType.CONSOLE) {
      TextTable table = new TextTable(columns(), settings.mode() == OutputMode.UPDATE, zone);
      spool.open();
      return publishing(
          rows -> spool.write(table.draw(rows)), settings.trigger() == Trigger.CONTINUOUS);
    }
    if (settings.mode() == OutputMode.COMPLETE) {
      return publishing(files().replacing(rowType, fence), false);
    }
    DataStream<RowData> rows =
        tables.toDataStream(query, DataTypeUtils.toInternalDataType(rowType));
    return List.of(rows.sinkTo(files().appending(queryId)).name("Files").getTransformation());
  }

  private ModifyOperation kafkaInsert() {
    if (!plan.updates()) {
      return kafka().append(query);
    }
    List<String> key =
        plan.key()
            .orElseThrow(
                () ->
                    new ValidationException(
                        "The result has no key to write its updates under. Select all the columns that the query groups by, or use the output mode complete with a file or console sink."));
    return kafka().upsert(query, key, settings.trigger() == Trigger.CONTINUOUS);
  }

  private List<Transformation<?>> publishing(Publisher publisher, boolean eager) {
    DataStream<Row> changes =
        tables.toChangelogStream(
            query, Schema.newBuilder().fromRowDataType(rowType).build(), ChangelogMode.all());
    int[] key =
        plan.key().map(names -> names.stream().mapToInt(columns()::indexOf).toArray()).orElse(null);
    OneInputStreamOperator<Row, Void> operator =
        settings.mode() == OutputMode.COMPLETE
            ? new WholeResult(
                publisher, eager, changes.getType(), key, new RowOrder(columns(), plan.order()))
            : new ChangedRows(publisher, eager, plan.updates(), key);

    return List.of(
        changes.transform("Result", Types.VOID, operator).forceNonParallel().getTransformation());
  }

  /** Whether the sink lost the rows of a stored state, so that it must not be resumed from. */
  boolean lostRows(long previousCheckpoint, long checkpoint) throws IOException {
    return settings.sink() == SinkType.KAFKA && kafka().lostRows(previousCheckpoint, checkpoint);
  }

  void tidyAfterCleanStop() throws IOException {
    if (settings.sink().writesFiles()) {
      files().deleteUnfinished(queryId);
    }
  }

  private KafkaOutput kafka() {
    return new KafkaOutput(settings.destination(), settings.sinkOptions(), queryId);
  }

  private FileOutput files() throws IOException {
    return new FileOutput(
        Folders.absolute(settings.destination()),
        FileFormats.extension(settings.sink()),
        FileFormats.writer(
            settings.sink(), (RowType) rowType.getLogicalType(), settings.sinkOptions(), zone));
  }

  private List<String> columns() {
    return query.getResolvedSchema().getColumnNames();
  }
}
