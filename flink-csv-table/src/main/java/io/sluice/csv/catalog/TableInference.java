package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.infer.InferredType;
import io.sluice.csv.layout.HeaderNames;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.read.PartitionFolders;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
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
    this.catalogOptions = catalogOptions;
    format = spec(List.of(), catalogOptions).format();
  }

  CatalogTable infer(TableFiles table) throws IOException {
    Map<FileStatus, FoundHeader> headers = new LinkedHashMap<>();
    for (FileStatus file : sample(table.files())) {
      FoundHeader.of(new FileText(file.getPath(), format.charset()), format)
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

    TableSpec asText = spec(names, options);
    long total = headers.keySet().stream().mapToLong(FileStatus::getLen).sum();
    List<SampledFile> files = new ArrayList<>();
    for (FileStatus file : headers.keySet()) {
      // A compressed file's text is longer than the file, so even a whole read has a budget.
      long budget =
          total <= WHOLE_BYTES
              ? Math.max(WHOLE_BYTES / headers.size(), file.getLen() * WHOLE_BYTES / total)
              : Math.max(SAMPLED_BYTES / headers.size(), SAMPLED_BYTES_A_FILE);
      files.add(new SampledFile(file, asText, budget));
    }
    Schema.Builder schema =
        Schema.newBuilder()
            .fromFields(names, ColumnTypes.infer(files, names.size(), format.spelling()));
    Map<String, DataType> partitions = partitionColumns(table, names, asText.nullPartition());
    partitions.forEach(schema::column);
    return CatalogTable.newBuilder()
        .schema(schema.build())
        .partitionKeys(List.copyOf(partitions.keySet()))
        .options(options)
        .build();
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
  private List<String> columnNames(List<FoundHeader> headers, Map<String, String> options)
      throws IOException {
    List<FoundHeader> named = headers.stream().filter(FoundHeader::named).toList();
    if (named.isEmpty()) {
      options.put(
          CsvOptions.HEADER.key(),
          (format.header() == HeaderMode.SKIP ? HeaderMode.SKIP : HeaderMode.FALSE).toString());
      if (format.findsDelimiter()
          && headers.stream().map(FoundHeader::delimiter).distinct().count() == 1) {
        options.put(
            CsvOptions.FIELD_DELIMITER.key(), headers.get(0).delimiter().replace("\t", "\\t"));
      }
      return headers.get(0).names();
    }
    List<String> names = new ArrayList<>(named.get(0).names());
    Set<String> keys =
        names.stream().map(HeaderNames::key).collect(Collectors.toCollection(HashSet::new));
    for (FoundHeader header : named) {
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
      options.putIfAbsent(CsvOptions.ALLOW_MISSING_COLUMNS.key(), "true");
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
