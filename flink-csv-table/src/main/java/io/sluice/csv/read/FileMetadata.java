package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/** The metadata columns. */
@Internal
public enum FileMetadata {
  PATH("file.path", DataTypes.STRING().notNull()),
  NAME("file.name", DataTypes.STRING().notNull()),
  SIZE("file.size", DataTypes.BIGINT().notNull()),
  MODIFICATION_TIME("file.modification-time", DataTypes.TIMESTAMP_LTZ(3).notNull()),
  LINE("line", DataTypes.BIGINT().notNull());

  private final String key;
  private final DataType type;

  FileMetadata(String key, DataType type) {
    this.key = key;
    this.type = type;
  }

  public static Map<String, DataType> types() {
    Map<String, DataType> types = new LinkedHashMap<>();
    Arrays.stream(values()).forEach(column -> types.put(column.key, column.type));
    return types;
  }

  public String key() {
    return key;
  }

  /** Plans how to set this column, which must not be the line, for the rows of one file. */
  Runnable setter(Target target, FileSourceSplit file) {
    byte[] text = (this == PATH ? file.path().getPath() : file.path().getName()).getBytes(UTF_8);
    return switch (this) {
      case PATH, NAME -> () -> target.setBytes(text, 0, text.length);
      case SIZE -> () -> target.setInteger(file.fileSize());
      case MODIFICATION_TIME -> () -> target.setTimestamp(file.fileModificationTime(), 0);
      case LINE -> throw new IllegalStateException("The line is not the same for a whole file");
    };
  }
}
