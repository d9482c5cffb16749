package io.sluice.query.sink;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** Inserts into a table that is made for one query. */
@Internal
public final class Inserts {
  private Inserts() {}

  /** Unlike DDL, this allows a nullable key, since a group's key can be NULL. */
  public static SinkModifyOperation into(
      Map<String, String> options, Table query, List<String> key) {
    List<Column> columns =
        query.getResolvedSchema().getColumns().stream()
            .<Column>map(
                column ->
                    Column.physical(
                        column.getName(), DataTypeUtils.removeTimeAttribute(column.getDataType())))
            .toList();
    ResolvedSchema schema =
        new ResolvedSchema(
            columns,
            List.of(),
            key.isEmpty() ? null : UniqueConstraint.primaryKey("key", key),
            List.of());
    CatalogTable table =
        CatalogTable.newBuilder()
            .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
            .options(options)
            .build();
    return new SinkModifyOperation(
        ContextResolvedTable.anonymous(new ResolvedCatalogTable(table, schema)),
        query.getQueryOperation());
  }
}
