package io.sluice.fuzz;

import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.scan.ScanSpec;
import io.sluice.csv.scan.SequentialScan;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.types.logical.RowType;

/** The whole CSV reader, without a job. */
public final class CsvRows {
  private CsvRows() {}

  /** Reads a file with default options, and every value of each row. */
  public static int count(Path file, RowType columns, OnError mode) throws IOException {
    Configuration options =
        Configuration.fromMap(Map.of("path", file.toString(), "scan.on-error", mode.toString()));
    TableSpec table = TableSpec.of(columns, List.of(), options, TextOracle.ZONE);
    SequentialScan scan = new SequentialScan(ScanSpec.of(table, options), ScanPlan.of(columns));
    scan.open(new GenericInputSplit(0, 1));
    try {
      int rows = 0;
      for (; !scan.reachedEnd(); rows++) {
        RandomData.plain(scan.nextRecord(null), columns);
      }
      return rows;
    } finally {
      scan.close();
    }
  }
}
