package io.sluice.csv.read;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.filter.RowFilter;
import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.Target;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.file.src.FileSourceSplit;

/**
 * Applies a query's filter to what a file's name and folders tell, so that it need not be opened.
 */
@Internal
public final class FileFilter {
  private FileFilter() {}

  /** Whether the file may hold a row of the answer. */
  public static boolean mayMatch(FileSourceSplit file, TableSpec table, ScanPlan plan) {
    if (plan.filter().equals(Filter.ALL)) {
      return true;
    }
    Map<Integer, Optional<String>> values = PartitionFolders.valuesOf(file.path(), table);
    // The folder is sure to give the value only for a declared partition key.
    values
        .keySet()
        .removeIf(i -> !table.partitionKeys().contains(table.type().getFieldNames().get(i)));
    Filter known =
        plan.filter()
            .restrictedTo(
                column ->
                    column instanceof Column.Physical physical
                        ? values.containsKey(physical.path().get(0))
                        : !column.equals(new Column.Metadata(FileMetadata.LINE.key())));
    if (known.equals(Filter.ALL)) {
      return true;
    }
    RowAssembler row = new RowAssembler(plan, OnError.FAIL);
    row.begin();
    for (FileMetadata column : FileMetadata.values()) {
      Target target = row.metadata(column.key());
      if (target != null && column != FileMetadata.LINE) {
        column.setter(target, file).run();
      }
    }
    for (Target target : RowReader.columns(row, table).fields()) {
      Optional<String> value =
          values.getOrDefault(table.type().getFieldIndex(target.name()), Optional.empty());
      value.ifPresent(text -> RowReader.folderSetter(target, text, table).run());
    }
    return row.worstFault() != null
        || RowFilter.compile(known, plan.columns(), plan.producedType()).test(row.finish());
  }
}
