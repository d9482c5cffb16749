package io.sluice.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.OnError;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.HeaderMode;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.AbstractDataType;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table of CSV files in Java, with the same options as DDL sets.
 *
 * <pre>{@code
 * tableEnv.createTemporaryTable("people", CsvTable.builder().path("people.csv")
 *     .field("name", DataTypes.STRING()).field("id", DataTypes.INT()).build());
 * }</pre>
 */
@PublicEvolving
public final class CsvTable {
  private CsvTable() {}

  public static Builder builder() {
    return new Builder();
  }

  /** Gives a descriptor that serves as a source and as a sink. */
  @PublicEvolving
  public static final class Builder {
    private final Map<String, AbstractDataType<?>> fields = new LinkedHashMap<>();
    private final Map<String, String> options = new LinkedHashMap<>();
    private @Nullable Schema schema;
    private String[] partitionKeys = {};

    private Builder() {}

    /** A file, a folder or a glob. */
    public Builder path(String path) {
      return option(CsvOptions.PATH.key(), path);
    }

    /** Adds a column. */
    public Builder field(String name, AbstractDataType<?> type) {
      if (fields.putIfAbsent(name, type) != null) {
        throw new ValidationException("The field '%s' is declared twice.".formatted(name));
      }
      return this;
    }

    /** Adds metadata columns, computed columns or a watermark. Its columns follow the fields. */
    public Builder schema(Schema more) {
      schema = more;
      return this;
    }

    public Builder partitionedBy(String... columns) {
      partitionKeys = columns.clone();
      return this;
    }

    public Builder header(HeaderMode mode) {
      return option(CsvOptions.HEADER.key(), mode.toString());
    }

    /** Drops the first line, and takes cells by position. */
    public Builder ignoreFirstLine() {
      return header(HeaderMode.SKIP);
    }

    public Builder fieldDelimiter(String delimiter) {
      return option(CsvOptions.FIELD_DELIMITER.key(), delimiter);
    }

    public Builder lineDelimiter(String delimiter) {
      return option(CsvOptions.LINE_DELIMITER.key(), delimiter);
    }

    public Builder quoteCharacter(char quote) {
      return option(CsvOptions.QUOTE_CHARACTER.key(), String.valueOf(quote));
    }

    public Builder commentPrefix(String prefix) {
      return option(CsvOptions.COMMENT_PREFIX.key(), prefix);
    }

    public Builder nullLiteral(String literal) {
      return option(CsvOptions.NULL_LITERAL.key(), literal);
    }

    public Builder charset(Charset charset) {
      return option(CsvOptions.CHARSET.key(), charset.name());
    }

    public Builder onError(OnError mode) {
      return option(OnError.OPTION.key(), mode.toString());
    }

    /** Skips bad records: {@code scan.on-error} = {@code skip}. */
    public Builder ignoreParseErrors() {
      return onError(OnError.SKIP);
    }

    /** Sends bad records to files in this folder. */
    public Builder deadLetterPath(String folder) {
      return onError(OnError.DEAD_LETTER).option(CsvOptions.DEAD_LETTER_PATH.key(), folder);
    }

    /** Watches the path for new files, which makes the table unbounded. */
    public Builder monitorInterval(Duration interval) {
      return option(
          FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL.key(),
          TimeUtils.formatWithHighestUnit(interval));
    }

    /** Sets any option by the name that DDL uses. */
    public Builder option(String key, String value) {
      options.put(requireNonNull(key, "key"), requireNonNull(value, key));
      return this;
    }

    /** With no field and no schema, the table can only be a sink, and takes the query's columns. */
    public TableDescriptor build() {
      if (!options.containsKey(CsvOptions.PATH.key())) {
        throw new ValidationException("A CSV table needs a path: call path(...) before build().");
      }
      TableDescriptor.Builder table =
          TableDescriptor.forConnector(CsvOptions.CONNECTOR).partitionedBy(partitionKeys);
      options.forEach(table::option);
      if (schema != null || !fields.isEmpty()) {
        Schema.Builder columns = Schema.newBuilder();
        fields.forEach(columns::column);
        table.schema(schema == null ? columns.build() : columns.fromSchema(schema).build());
      }
      return table.build();
    }
  }
}
