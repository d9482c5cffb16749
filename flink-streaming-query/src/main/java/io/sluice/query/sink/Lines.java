package io.sluice.query.sink;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;

/** Writes a line for each row. */
record Lines(SerializationSchema<RowData> encoder) implements BulkWriter.Factory<RowData> {

  @Override
  public BulkWriter<RowData> create(FSDataOutputStream file) throws IOException {
    try {
      encoder.open(null);
    } catch (Exception e) {
      throw new IOException("Could not set up the encoder", e);
    }
    OutputStream out = new BufferedOutputStream(file, 1 << 16);
    return new BulkWriter<>() {
      @Override
      public void addElement(RowData row) throws IOException {
        out.write(encoder.serialize(row));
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
