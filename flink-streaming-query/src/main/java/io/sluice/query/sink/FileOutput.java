package io.sluice.query.sink;

import io.sluice.query.state.Fence;
import io.sluice.query.state.Folders;
import java.io.IOException;
import java.io.Serializable;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** The folder of a file sink. Files are hidden until they are whole. */
@Internal
public final class FileOutput implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Where committing a file replaces an older one in one step. */
  private static final Set<String> REPLACING_SCHEMES = Set.of("file", "s3", "s3a", "gs");

  private final Path folder;
  private final String extension;
  private final BulkWriter.Factory<RowData> format;

  public FileOutput(Path folder, String extension, BulkWriter.Factory<RowData> format) {
    this.folder = folder;
    this.extension = extension;
    this.format = format;
  }

  /** Adds a file for each checkpoint that brought rows. */
  public FileSink<RowData> appending(String queryId) {
    return FileSink.forBulkFormat(folder, format)
        .withBucketAssigner(new OwnFolder(folder))
        .withOutputFileConfig(new OutputFileConfig("part-" + queryId, extension))
        .build();
  }

  /** Replaces the one file {@code result.*} with each batch. */
  public Publisher replacing(DataType rowType, Fence fence) {
    if (!REPLACING_SCHEMES.contains(folder.toUri().getScheme())) {
      throw new ValidationException(
          "A file on %s cannot be replaced in one step, which the output mode complete needs. Use a local, mounted, s3 or gs folder, or the output mode update with the kafka sink."
              .formatted(folder.toUri().getScheme()));
    }
    DataStructureConverter<Object, Object> converter =
        DataStructureConverters.getConverter(rowType);
    return rows -> {
      converter.open(Thread.currentThread().getContextClassLoader());
      Path file = new Path(folder, "result" + extension);
      try (RecoverableFsDataOutputStream out =
          file.getFileSystem().createRecoverableWriter().open(file)) {
        BulkWriter<RowData> writer = format.create(out);
        for (Row row : rows) {
          writer.addElement((RowData) converter.toInternal(row));
        }
        writer.finish();
        RecoverableFsDataOutputStream.Committer whole = out.closeForCommit();
        fence.check();
        whole.commit();
      }
    };
  }

  /** Deletes what killed runs had begun. After a clean stop no state refers to those files. */
  public void deleteUnfinished(String queryId) throws IOException {
    for (FileStatus file : Folders.list(folder)) {
      String name = file.getPath().getName();
      if (name.contains(".inprogress.")
          && (name.startsWith(".part-" + queryId) || name.startsWith(".result" + extension))) {
        Folders.delete(file.getPath());
      }
    }
  }
}
