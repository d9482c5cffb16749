package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.core.infer.InferredType;
import io.sluice.csv.layout.HeaderNames;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.read.PartitionFolders;
import io.sluice.csv.read.TableSpec;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/** Works out the DDL that a user would write for some files. */
final class TableInference {
  private static final long WHOLE_BYTES = 8 << 20;
  private static final long SAMPLED_BYTES = 1 << 20;
  private static final long SAMPLED_BYTES_A_FILE = 32 << 10;
  private static final int SAMPLED_FILES = 256;

  private final Map<String, String> catalogOptions;
  private final CsvFormat format;

  /**
   * @param catalogOptions the options that every table gets
   */
  TableInference(Map<String, String> catalogOptions) {
    this.catalogOptions = new TreeMap<>(catalogOptions);
    // With no declared columns to check them against, such lines would spoil an answer unseen.
    this.catalogOptions.putIfAbsent(CsvOptions.DOUBTFUL_LINES.key(), DoubtfulLines.FAIL.toString());
    format = spec(List.of(), this.catalogOptions).format();
  }

  /** The same, with some options added or replaced. */
  TableInference with(Map<String, String> hints) {
    Map<String, String> options = new TreeMap<>(catalogOptions);
    options.putAll(hints);
    return new TableInference(options);
  }

  CatalogTable infer(TableFiles table) throws IOException {
    List<FileStatus> sampled = sample(table.files());
    Map<FileStatus, FileColumns> headers = new LinkedHashMap<>();
    for (FileStatus file : sampled) {
      FileColumns.of(file.getPath(), format, WHOLE_BYTES / sampled.size())
          .ifPresent(header -> headers.put(file, header));
    }
    if (headers.isEmpty()) {
      throw new IOException(table.path() + " is empty. Declare the table with CREATE TABLE.");
    }
    Map<String, String> options = new TreeMap<>(catalogOptions);
    options.put(FactoryUtil.CONNECTOR.key(), CsvOptions.CONNECTOR);
    options.put(CsvOptions.PATH.key(), table.path().toString());
    if (!table.isFolder()) {
      // A file is read once, so watching one would only keep the query from ending.
      options.remove(FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL.key());
    }
    if (table.pattern() != null) {
      options.put(FileSystemConnectorOptions.SOURCE_PATH_REGEX_PATTERN.key(), table.pattern());
    }
    List<String> names = columnNames(List.copyOf(headers.values()), options);

    BitSet text = new BitSet();
    long total = headers.keySet().stream().mapToLong(FileStatus::getLen).sum();
    List<SampledFile> files = new ArrayList<>();
    for (FileStatus file : headers.keySet()) {
      // A compressed file's text is longer than the file, so even a whole read has a budget.
      long budget =
          total <= WHOLE_BYTES
              ? Math.max(WHOLE_BYTES / headers.size(), file.getLen() * WHOLE_BYTES / total)
              : Math.max(SAMPLED_BYTES / headers.size(), SAMPLED_BYTES_A_FILE);
      files.add(
          new SampledFile(
              file, forSampling(names, options, requireNonNull(headers.get(file))), budget, text));
    }
    Schema.Builder schema =
        Schema.newBuilder()
            .fromFields(names, ColumnTypes.infer(files, names.size(), text, format.spelling()));
    Map<String, DataType> partitions =
        partitionColumns(table, names, spec(names, options).nullPartition());
    partitions.forEach(schema::column);
    return CatalogTable.newBuilder()
        .schema(schema.build())
        .partitionKeys(List.copyOf(partitions.keySet()))
        .options(options)
        .build();
  }

  /** Reads the rows that are surely rows as text, and leaves it to the scan to refuse a doubt. */
  private TableSpec forSampling(
      List<String> names, Map<String, String> tableOptions, FileColumns file) {
    Map<String, String> options = new TreeMap<>(tableOptions);
    options.put(CsvOptions.CHARSET.key(), file.charset());
    if (format.doubtfulLines() == DoubtfulLines.FAIL) {
      options.put(CsvOptions.DOUBTFUL_LINES.key(), DoubtfulLines.SKIP.toString());
    }
    return spec(names, options);
  }

  /** Evenly spread, with the first and the last. */
  private static List<FileStatus> sample(List<FileStatus> all) {
    List<FileStatus> files = all.stream().filter(file -> file.getLen() > 0).toList();
    return files.size() <= SAMPLED_FILES
        ? files
        : IntStream.range(0, SAMPLED_FILES)
            .mapToObj(i -> files.get((int) (i * (files.size() - 1L) / (SAMPLED_FILES - 1))))
            .toList();
  }

  /** The columns of all the files together. Adds the options that the reader needs to find them. */
  private List<String> columnNames(List<FileColumns> headers, Map<String, String> options)
      throws IOException {
    List<FileColumns> named = headers.stream().filter(FileColumns::named).toList();
    // Among files with no header, one that begins with words alone has none either.
    if (named.isEmpty()
        || (named.size() < headers.size() && named.stream().noneMatch(FileColumns::surelyNamed))) {
      options.put(
          CsvOptions.HEADER.key(),
          (format.header() == HeaderMode.SKIP ? HeaderMode.SKIP : HeaderMode.FALSE).toString());
      if (format.findsDelimiter()
          && headers.stream().map(FileColumns::delimiter).distinct().count() == 1) {
        options.put(
            CsvOptions.FIELD_DELIMITER.key(), headers.get(0).delimiter().replace("\t", "\\t"));
      }
      return headers.stream().filter(header -> !header.named()).findFirst().orElseThrow().names();
    }
    List<String> names = new ArrayList<>(named.get(0).names());
    Set<String> keys =
        names.stream().map(HeaderNames::key).collect(Collectors.toCollection(HashSet::new));
    for (FileColumns header : named) {
      if (header.names().stream().map(HeaderNames::key).noneMatch(keys::contains)) {
        throw new IOException(
            "its files have no column in common: %s and %s. To see each as a table, make a catalog of that folder."
                .formatted(named.get(0).names(), header.names()));
      }
      header.names().stream().filter(name -> keys.add(HeaderNames.key(name))).forEach(names::add);
    }
    if (named.stream().anyMatch(header -> header.names().size() < names.size())) {
      if (named.size() < headers.size()) {
        throw new IOException("its files differ in their columns, and some have no header.");
      }
      options.put(CsvOptions.HEADER.key(), HeaderMode.TRUE.toString());
      if (options.putIfAbsent(CsvOptions.ALLOW_MISSING_COLUMNS.key(), "true") == null) {
        // The user has not asked for rows that are cut off to pass.
        options.putIfAbsent(CsvOptions.ALLOW_SHORT_ROWS.key(), "false");
      }
    }
    return names;
  }

  /**
   * The keys of the {@code key=value} folders within the table's own, unless the files hold them.
   */
  private static Map<String, DataType> partitionColumns(
      TableFiles table, List<String> names, String nullValue) {
    Map<String, InferredType> types = new LinkedHashMap<>();
    int root = table.path().getPath().length();
    for (FileStatus file : table.files()) {
      Path below = new Path("/table" + file.getPath().getPath().substring(root));
      PartitionFolders.valuesOf(below, nullValue)
          .forEach(
              (key, value) -> {
                InferredType type = types.computeIfAbsent(key, unseen -> new InferredType());
                value
                    .map(text -> text.getBytes(UTF_8))
                    .ifPresent(text -> type.addCell(text, 0, text.length));
              });
    }
    Map<String, DataType> columns = new LinkedHashMap<>();
    types.forEach((key, type) -> columns.put(key, type.type()));
    columns.keySet().removeIf(key -> names.stream().anyMatch(key::equalsIgnoreCase));
    return columns;
  }

  private static TableSpec spec(List<String> names, Map<String, String> options) {
    RowType strings =
        new RowType(
            names.stream()
                .map(name -> new RowType.RowField(name, VarCharType.STRING_TYPE))
                .toList());
    return TableSpec.of(strings, List.of(), Configuration.fromMap(options), ZoneOffset.UTC);
  }
}
