package io.sluice.csv.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.core.scan.DeadLetters;
import io.sluice.csv.read.RawRecord;
import java.io.IOException;
import java.util.UUID;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes one reader's dead letters as JSON Lines, in files that it makes when it first needs them.
 */
final class DeadLetterFiles implements DeadLetters<RawRecord> {
  private static final String PREFIX = "dead-letters-";
  private static final String SUFFIX = ".jsonl";
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

  private final Path folder;
  private @Nullable FSDataOutputStream file;
  private @Nullable JsonGenerator json;

  DeadLetterFiles(Path folder) {
    this.folder = folder;
  }

  static boolean isOne(String fileName) {
    return fileName.startsWith(PREFIX) && fileName.endsWith(SUFFIX);
  }

  @Override
  public void write(RawRecord record, String reason) throws IOException {
    if (json == null) {
      Path path = new Path(folder, PREFIX + UUID.randomUUID() + SUFFIX);
      file = folder.getFileSystem().create(path, FileSystem.WriteMode.NO_OVERWRITE);
      json = JSON.createGenerator(file);
    }
    json.writeStartObject();
    json.writeStringField("file", record.file().path().getPath());
    json.writeNumberField("line", record.line());
    json.writeStringField("reason", reason);
    json.writeStringField("record", record.text());
    if (!record.file().charset().equals(UTF_8)) {
      json.writeStringField("charset", record.file().charset().name());
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void flush() throws IOException {
    if (folder.getFileSystem().isDistributedFS()) {
      // An object store keeps nothing of a file until it is closed.
      close();
    } else if (json != null && file != null) {
      json.flush();
      file.sync();
    }
  }

  @Override
  public void close() throws IOException {
    if (json != null) {
      json.close();
      json = null;
    }
  }
}
