package io.sluice.csv;

import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.write.CsvWriters;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** Writes CSV files outside a table sink. */
@Internal
public final class CsvFiles {
  private CsvFiles() {}

  /**
   * Writers of a header and then rows, whose {@code finish()} leaves the stream open.
   *
   * @param options the {@code csv.*} options
   */
  public static BulkWriter.Factory<RowData> writerFactory(
      RowType type, Map<String, String> options, ZoneId zone) {
    Configuration config = Configuration.fromMap(options);
    Set<String> known =
        CsvFormat.OPTIONS.stream().map(ConfigOption::key).collect(Collectors.toSet());
    FactoryUtil.validateUnconsumedKeys(CsvOptions.CONNECTOR, options.keySet(), known);
    CsvFormat.requireSupported(type);
    int[] fields = IntStream.range(0, type.getFieldCount()).toArray();
    return new CsvWriters(
        type, fields, CsvFormat.of(config, zone), Compression.NONE, CsvWriters.BUFFER_BYTES);
  }
}
