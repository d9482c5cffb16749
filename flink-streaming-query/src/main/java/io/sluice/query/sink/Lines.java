package io.sluice.query.sink;

import io.sluice.kafka.format.RecordEncoder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.SerializableSupplier;

/** Writes a line for each row. */
record Lines(SerializableSupplier<RecordEncoder> encoders) implements BulkWriter.Factory<RowData> {

  @Override
  public BulkWriter<RowData> create(FSDataOutputStream file) {
    RecordEncoder encoder = encoders.get();
    OutputStream out = new BufferedOutputStream(file, 1 << 16);
    return new BulkWriter<>() {
      @Override
      public void addElement(RowData row) throws IOException {
        byte[] line = encoder.encode(row, "");
        if (line != null) {
          out.write(line);
        }
        out.write('\n');
      }

      @Override
      public void flush() throws IOException {
        out.flush();
      }

      @Override
      public void finish() throws IOException {
        flush();
      }
    };
  }
}
