package io.sluice.csv.options;

import io.sluice.core.text.EpochUnit;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;

/** The options of {@code 'connector' = 'csv-table'}. */
@PublicEvolving
public final class CsvOptions {
  public static final String CONNECTOR = "csv-table";

  public static final ConfigOption<String> PATH = text("path", "A file, a folder or a glob.");

  public static final ConfigOption<HeaderMode> HEADER =
      ConfigOptions.key("csv.header")
          .enumType(HeaderMode.class)
          .defaultValue(HeaderMode.AUTO)
          .withDescription("Whether files have a header: auto, true, false or skip.");

  public static final ConfigOption<Boolean> IGNORE_FIRST_LINE =
      flag("csv.ignore-first-line", false, "The same as 'csv.header' = 'skip'.");

  public static final ConfigOption<Boolean> ALLOW_MISSING_COLUMNS =
      flag(
          "csv.allow-missing-columns",
          false,
          "Whether a column that a header or a row lacks is NULL.");

  public static final ConfigOption<Boolean> ALLOW_SHORT_ROWS =
      ConfigOptions.key("csv.allow-short-rows")
          .booleanType()
          .noDefaultValue()
          .withDescription(
              "Whether a row may leave out its last cells. Unset, it follows 'csv.allow-missing-columns'.");

  public static final ConfigOption<DoubtfulLines> DOUBTFUL_LINES =
      ConfigOptions.key("csv.doubtful-lines")
          .enumType(DoubtfulLines.class)
          .defaultValue(DoubtfulLines.READ)
          .withDescription(
              "What becomes of a row of units or totals, and of a table above the header: read, skip or fail.");

  public static final ConfigOption<Boolean> TRIM_SPACES =
      ConfigOptions.key("csv.trim-spaces")
          .booleanType()
          .noDefaultValue()
          .withDescription(
              "Whether the spaces around unquoted cells are dropped. Unset, it is found per file.");

  public static final ConfigOption<String> FIELD_DELIMITER =
      text("csv.field-delimiter", "The text between cells. Unset, it is found per file.");

  public static final ConfigOption<String> LINE_DELIMITER =
      text("csv.line-delimiter", "The text that ends a record. Unset: LF, CRLF or CR.");

  public static final ConfigOption<String> QUOTE_CHARACTER =
      ConfigOptions.key("csv.quote-character")
          .stringType()
          .defaultValue("\"")
          .withDescription("The character that encloses a cell.");

  public static final ConfigOption<Boolean> DISABLE_QUOTE_CHARACTER =
      flag("csv.disable-quote-character", false, "Whether quotes are ordinary text.");

  public static final ConfigOption<String> ESCAPE_CHARACTER =
      text(
          "csv.escape-character",
          "The character that makes a quote, a delimiter or a line end ordinary text.");

  public static final ConfigOption<String> COMMENT_PREFIX =
      text("csv.comment-prefix", "Lines that start with this text are passed over.");

  public static final ConfigOption<Boolean> ALLOW_COMMENTS =
      flag("csv.allow-comments", false, "The same as 'csv.comment-prefix' = '#'.");

  public static final ConfigOption<String> CHARSET =
      text("csv.charset", "The charset of files with no byte-order mark. Unset: UTF-8.");

  public static final ConfigOption<MemorySize> MAX_RECORD_SIZE =
      ConfigOptions.key("csv.max-record-size")
          .memoryType()
          .defaultValue(MemorySize.ofMebiBytes(16))
          .withDescription("The longest record that is read or written.");

  public static final ConfigOption<String> NULL_LITERAL =
      text("csv.null-literal", "An unquoted cell with this text is NULL, as an empty one is.");

  public static final ConfigOption<String> DECIMAL_SEPARATOR =
      text("csv.decimal-separator", "A point or a comma. Unset, it is found per file.");

  public static final ConfigOption<String> DATE_FORMAT =
      text("csv.date-format", "The Java pattern of DATE columns.");

  public static final ConfigOption<String> TIMESTAMP_FORMAT =
      text("csv.timestamp-format", "The Java pattern of TIMESTAMP and TIMESTAMP_LTZ columns.");

  public static final ConfigOption<EpochUnit> EPOCH_UNIT =
      ConfigOptions.key("csv.epoch-unit")
          .enumType(EpochUnit.class)
          .noDefaultValue()
          .withDescription("The unit of a bare number in a time column.");

  public static final ConfigOption<String> ARRAY_ELEMENT_DELIMITER =
      ConfigOptions.key("csv.array-element-delimiter")
          .stringType()
          .defaultValue(";")
          .withDescription("The text between the elements of an ARRAY, ROW or MAP cell.");

  public static final ConfigOption<Boolean> ESCAPE_FORMULAS =
      flag("csv.escape-formulas", true, "Whether text is kept from running as a formula.");

  public static final ConfigOption<Boolean> SCIENTIFIC_DECIMALS =
      flag(
          "csv.write-bigdecimal-in-scientific-notation",
          false,
          "Whether the DECIMAL 100000 is written as 1E+5.");

  public static final ConfigOption<Boolean> IGNORE_PARSE_ERRORS =
      flag("csv.ignore-parse-errors", false, "The same as 'scan.on-error' = 'null'.");

  public static final ConfigOption<String> DEAD_LETTER_PATH =
      text("scan.dead-letter.path", "The folder for dead letters.");

  public static final ConfigOption<Boolean> FAIL_ON_DATA_LOSS =
      flag("scan.fail-on-data-loss", true, "Whether a file that changes under the query fails it.");

  public static final ConfigOption<MemorySize> SPLIT_SIZE =
      ConfigOptions.key("scan.split-size")
          .memoryType()
          .noDefaultValue()
          .withDescription("The size of a large file's pieces. Unset, it follows the parallelism.");

  public static final ConfigOption<Compression> COMPRESSION =
      ConfigOptions.key("sink.compression")
          .enumType(Compression.class)
          .noDefaultValue()
          .withDescription("How written files are compressed: none, gzip, bzip2 or zstd.");

  private CsvOptions() {}

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }

  private static ConfigOption<Boolean> flag(String key, boolean fallback, String description) {
    return ConfigOptions.key(key).booleanType().defaultValue(fallback).withDescription(description);
  }
}
