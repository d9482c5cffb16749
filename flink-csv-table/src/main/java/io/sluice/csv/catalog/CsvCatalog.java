package io.sluice.csv.catalog;

import io.sluice.core.catalog.ReadOnlyCatalog;
import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.CsvTableFactory;
import io.sluice.csv.read.TableSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;

/** A folder as a database. A name is only ever looked up among its entries, so none leads out. */
final class CsvCatalog extends ReadOnlyCatalog {
  private static final String DATABASE = "csv";

  private final Path folder;
  private final TableInference inference;
  private final Map<String, Inferred> inferred = new ConcurrentHashMap<>();

  /**
   * @param files tell whether they have changed since
   */
  private record Inferred(TableFiles files, CatalogTable table) {}

  CsvCatalog(String name, Path folder, TableInference inference) {
    super(name, List.of(DATABASE), "To remove a table, delete its file or folder.");
    this.folder = folder;
    this.inference = inference;
  }

  @Override
  public void open() {
    entries();
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(CsvTableFactory.forCatalog(this::withHints));
  }

  @Override
  protected List<String> tableNames(String database) {
    return List.copyOf(entries().keySet());
  }

  @Override
  protected Optional<CatalogTable> findTable(String database, String name) {
    FileStatus entry = entries().get(name);
    if (entry == null) {
      inferred.remove(name);
      return Optional.empty();
    }
    try {
      TableFiles files = TableFiles.of(entry);
      Inferred known = inferred.get(name);
      if (known == null || known.files().fingerprint() != files.fingerprint()) {
        known = new Inferred(files, inference.infer(files));
        inferred.put(name, known);
      }
      return Optional.of(known.table());
    } catch (IOException | BadRecordException e) {
      String where =
          e instanceof BadRecordException ? " " + Hints.SET_ON_CATALOG.formatted(getName()) : "";
      throw new CatalogException(
          "Could not infer the columns of '%s': %s%s".formatted(name, e.getMessage(), where), e);
    }
  }

  private Optional<TableSpec> withHints(DynamicTableFactory.Context scan) {
    return Optional.ofNullable(inferred.get(scan.getObjectIdentifier().getObjectName()))
        .flatMap(known -> Hints.apply(scan, known.table(), inference, known.files()));
  }

  private Map<String, FileStatus> entries() {
    try {
      FileSystem files = folder.getFileSystem();
      if (!files.exists(folder) || !files.getFileStatus(folder).isDir()) {
        throw new CatalogException("The catalog's 'path' is not a folder: " + folder);
      }
      return TableFiles.byTableName(files, folder);
    } catch (IOException e) {
      throw new CatalogException("Could not list " + folder, e);
    }
  }
}
