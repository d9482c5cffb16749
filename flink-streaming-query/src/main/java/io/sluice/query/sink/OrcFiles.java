package io.sluice.query.sink;

import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.orc.writer.PhysicalWriterImpl;
import org.apache.flink.orc.writer.ThreadLocalClassLoaderConfiguration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Writer;
import org.apache.orc.impl.WriterImpl;

/** ORC files whose times do not depend on the zone of the machine that writes them. */
record OrcFiles(RowType type, Map<String, String> options) implements BulkWriter.Factory<RowData> {
  // The footer's field 'calendar', which ORC 1.5.6 lacks. Without it, later readers take dates
  // before 1582 as Julian.
  private static final int CALENDAR = 11;
  private static final int PROLEPTIC_GREGORIAN = 2;

  static BulkWriter.Factory<RowData> writer(RowType type, Map<String, String> options) {
    // Refuses a type that ORC lacks before the job starts.
    OrcColumn.of(type);
    return new OrcFiles(type, Map.copyOf(options));
  }

  @Override
  public BulkWriter<RowData> create(FSDataOutputStream file) throws IOException {
    OrcColumn[] columns = OrcColumn.fieldsOf(type);
    Writer writer = open(file);
    VectorizedRowBatch batch = writer.getSchema().createRowBatch();
    return new BulkWriter<>() {
      @Override
      public void addElement(RowData row) throws IOException {
        OrcColumn.setAll(columns, batch.cols, batch.size++, row);
        if (batch.size == batch.getMaxSize()) {
          flush();
        }
      }

      @Override
      public void flush() throws IOException {
        if (batch.size > 0) {
          writer.addRowBatch(batch);
          batch.reset();
        }
      }

      @Override
      public void finish() throws IOException {
        flush();
        writer.close();
      }
    };
  }

  private Writer open(FSDataOutputStream file) throws IOException {
    Properties properties = new Properties();
    properties.putAll(options);
    OrcFile.WriterOptions settings =
        OrcFile.writerOptions(properties, new ThreadLocalClassLoaderConfiguration())
            .setSchema(OrcColumn.of(type).stored())
            .useUTCTimestamp(true);
    settings.physicalWriter(
        new PhysicalWriterImpl(file, settings) {
          @Override
          public void writeFileFooter(OrcProto.Footer.Builder footer) throws IOException {
            UnknownFieldSet calendar =
                UnknownFieldSet.newBuilder()
                    .mergeVarintField(CALENDAR, PROLEPTIC_GREGORIAN)
                    .build();
            super.writeFileFooter(footer.mergeUnknownFields(calendar));
          }
        });
    // The path only tells this writer from others that share ORC's memory.
    return new WriterImpl(null, new Path(UUID.randomUUID().toString()), settings);
  }
}
