package io.sluice.core.catalog;

import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;

/** The half of a {@link ReadOnlyCatalog} that refuses every change, and says what to do instead. */
abstract class RefusingCatalog extends AbstractCatalog {
  private static final String COPY_ADVICE =
      "Make a table of your own with CREATE TEMPORARY TABLE ... LIKE, or from the text of SHOW CREATE TABLE.";

  private final String dropAdvice;

  RefusingCatalog(String name, String defaultDatabase, String dropAdvice) {
    super(name, defaultDatabase);
    this.dropAdvice = dropAdvice;
  }

  @Override
  public final void createDatabase(String name, CatalogDatabase database, boolean ifExists) {
    throw refusal("create a database", "Use another catalog for that.");
  }

  @Override
  public final void dropDatabase(String name, boolean ifExists, boolean cascade) {
    throw refusal("drop a database", "Use another catalog for that.");
  }

  @Override
  public final void alterDatabase(String name, CatalogDatabase database, boolean ifExists) {
    throw refusal("alter a database", "Use another catalog for that.");
  }

  @Override
  public final void createTable(ObjectPath table, CatalogBaseTable definition, boolean ifExists) {
    throw refusal(
        "create " + table,
        "Use CREATE TEMPORARY TABLE or CREATE TEMPORARY VIEW, or create it in another catalog.");
  }

  @Override
  public final void alterTable(ObjectPath table, CatalogBaseTable definition, boolean ifExists) {
    throw refusal("alter " + table, COPY_ADVICE);
  }

  @Override
  public final void renameTable(ObjectPath table, String name, boolean ifExists) {
    throw refusal("rename " + table, COPY_ADVICE);
  }

  @Override
  public final void dropTable(ObjectPath table, boolean ifExists) {
    throw refusal("drop " + table, dropAdvice);
  }

  @Override
  public final void createPartition(
      ObjectPath table, CatalogPartitionSpec spec, CatalogPartition partition, boolean ifExists) {
    throw refusal("create a partition", "Use another catalog for that.");
  }

  @Override
  public final void alterPartition(
      ObjectPath table, CatalogPartitionSpec spec, CatalogPartition partition, boolean ifExists) {
    throw refusal("alter a partition", "Use another catalog for that.");
  }

  @Override
  public final void dropPartition(ObjectPath table, CatalogPartitionSpec spec, boolean ifExists) {
    throw refusal("drop a partition", "Use another catalog for that.");
  }

  @Override
  public final void createFunction(ObjectPath path, CatalogFunction function, boolean ifExists) {
    throw refusal("keep functions", "Use CREATE TEMPORARY FUNCTION.");
  }

  @Override
  public final void alterFunction(ObjectPath path, CatalogFunction function, boolean ifExists) {
    throw refusal("keep functions", "Use CREATE TEMPORARY FUNCTION.");
  }

  @Override
  public final void dropFunction(ObjectPath path, boolean ifExists) {
    throw refusal("keep functions", "Use CREATE TEMPORARY FUNCTION.");
  }

  @Override
  public final void alterTableStatistics(
      ObjectPath table, CatalogTableStatistics figures, boolean ifExists) {
    throw refusal("keep statistics", "Use another catalog for that.");
  }

  @Override
  public final void alterTableColumnStatistics(
      ObjectPath table, CatalogColumnStatistics figures, boolean ifExists) {
    throw refusal("keep statistics", "Use another catalog for that.");
  }

  @Override
  public final void alterPartitionStatistics(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogTableStatistics figures,
      boolean ifExists) {
    throw refusal("keep statistics", "Use another catalog for that.");
  }

  @Override
  public final void alterPartitionColumnStatistics(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogColumnStatistics figures,
      boolean ifExists) {
    throw refusal("keep statistics", "Use another catalog for that.");
  }

  private CatalogException refusal(String action, String advice) {
    return new CatalogException(
        "Catalog '%s' is read-only and stores nothing, so it cannot %s. %s"
            .formatted(getName(), action, advice));
  }
}
