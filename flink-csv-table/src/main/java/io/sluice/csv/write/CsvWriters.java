package io.sluice.csv.write;

import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvFormat;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Makes the writers of a table's files.
 *
 * @param fields the fields of each row that are written
 * @param bufferBytes how much a writer gathers before it writes
 */
@Internal
public record CsvWriters(
    RowType type, int[] fields, CsvFormat format, Compression compression, int bufferBytes)
    implements BulkWriter.Factory<RowData> {

  public static final int BUFFER_BYTES = 400 << 10;

  @Override
  public BulkWriter<RowData> create(FSDataOutputStream out) throws IOException {
    return new CsvWriter(out, this);
  }
}
