package io.sluice.core.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.PartitionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotPartitionedException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;

/**
 * A catalog that shows what lies elsewhere as tables. It stores nothing, so no statement can delete
 * data through it. A subclass that cannot reach its source throws a {@code CatalogException}, and
 * never reports a table as missing for that.
 */
@Internal
public abstract class ReadOnlyCatalog extends RefusingCatalog {
  private final List<String> databases;

  /**
   * @param databases the first is the default
   * @param dropAdvice a sentence on how to remove what a table stands for
   */
  protected ReadOnlyCatalog(String name, List<String> databases, String dropAdvice) {
    super(name, databases.get(0), dropAdvice);
    this.databases = List.copyOf(databases);
  }

  /** The tables of one of this catalog's databases. */
  protected abstract List<String> tableNames(String database);

  /** A table of one of this catalog's databases. Flink asks several times for each statement. */
  protected abstract Optional<CatalogTable> findTable(String database, String name);

  /** Override this where there is a quicker way than to list the tables. */
  protected boolean hasTable(String database, String name) {
    return tableNames(database).contains(name);
  }

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public final List<String> listDatabases() {
    return databases;
  }

  @Override
  public final boolean databaseExists(String database) {
    return databases.contains(database);
  }

  @Override
  public final CatalogDatabase getDatabase(String database) throws DatabaseNotExistException {
    require(database);
    return new CatalogDatabaseImpl(Map.of(), null);
  }

  @Override
  public final List<String> listTables(String database) throws DatabaseNotExistException {
    require(database);
    return tableNames(database);
  }

  @Override
  public final boolean tableExists(ObjectPath table) {
    return databaseExists(table.getDatabaseName())
        && hasTable(table.getDatabaseName(), table.getObjectName());
  }

  @Override
  public final CatalogBaseTable getTable(ObjectPath table) throws TableNotExistException {
    return Optional.of(table.getDatabaseName())
        .filter(this::databaseExists)
        .flatMap(database -> findTable(database, table.getObjectName()))
        .orElseThrow(() -> new TableNotExistException(getName(), table));
  }

  @Override
  public final List<String> listViews(String database) throws DatabaseNotExistException {
    require(database);
    return List.of();
  }

  @Override
  public final List<String> listMaterializedTables(String database)
      throws DatabaseNotExistException {
    require(database);
    return List.of();
  }

  @Override
  public final List<String> listFunctions(String database) throws DatabaseNotExistException {
    require(database);
    return List.of();
  }

  @Override
  public final List<String> listProcedures(String database) throws DatabaseNotExistException {
    require(database);
    return List.of();
  }

  @Override
  public final CatalogFunction getFunction(ObjectPath function) throws FunctionNotExistException {
    throw new FunctionNotExistException(getName(), function);
  }

  @Override
  public final boolean functionExists(ObjectPath function) {
    return false;
  }

  @Override
  public final List<CatalogPartitionSpec> listPartitions(ObjectPath table) {
    // The batch planner asks this of any table with partition keys, for its statistics.
    return List.of();
  }

  @Override
  public final List<CatalogPartitionSpec> listPartitions(
      ObjectPath table, CatalogPartitionSpec spec) throws TableNotPartitionedException {
    throw new TableNotPartitionedException(getName(), table);
  }

  @Override
  public final List<CatalogPartitionSpec> listPartitionsByFilter(
      ObjectPath table, List<Expression> filters) throws TableNotPartitionedException {
    throw new TableNotPartitionedException(getName(), table);
  }

  @Override
  public final CatalogPartition getPartition(ObjectPath table, CatalogPartitionSpec spec)
      throws PartitionNotExistException {
    throw new PartitionNotExistException(getName(), table, spec);
  }

  @Override
  public final boolean partitionExists(ObjectPath table, CatalogPartitionSpec spec) {
    return false;
  }

  @Override
  public final CatalogTableStatistics getTableStatistics(ObjectPath table) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public final CatalogColumnStatistics getTableColumnStatistics(ObjectPath table) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  @Override
  public final CatalogTableStatistics getPartitionStatistics(
      ObjectPath table, CatalogPartitionSpec spec) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public final CatalogColumnStatistics getPartitionColumnStatistics(
      ObjectPath table, CatalogPartitionSpec spec) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  private void require(String database) throws DatabaseNotExistException {
    if (!databaseExists(database)) {
      throw new DatabaseNotExistException(getName(), database);
    }
  }
}
