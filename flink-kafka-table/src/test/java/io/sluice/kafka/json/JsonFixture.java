package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;

/** The json format's reader, driven as a scan drives it, but without a job. */
final class JsonFixture {
  private final ScanPlan plan;
  private final OnError mode;
  private final RowAssembler assembler;
  private final RecordDecoder decoder;

  JsonFixture(ScanPlan plan, OnError mode, String... options) {
    this.plan = plan;
    this.mode = mode;
    assembler = new RowAssembler(plan, mode);
    RowType type = plan.physicalType();
    int[] columns = IntStream.range(0, type.getFieldCount()).toArray();
    decoder = format(options).decoder(assembler.valueColumns(type, columns));
  }

  static JsonFixture of(String columns, OnError mode, String... options) {
    return new JsonFixture(ScanPlan.of(RandomData.columns(columns)), mode, options);
  }

  static PlannedFormat format(String... options) {
    Configuration config = new Configuration();
    for (int i = 0; i < options.length; i += 2) {
      config.setString(options[i], options[i + 1]);
    }
    return new JsonFormatFactory()
        .create(new PlannedFormatFactory.Context(config, "json.", false, ZoneOffset.UTC));
  }

  /** For each row its values, or what is wrong with it, or "filtered". */
  List<Object> read(byte[] record) throws IOException {
    List<Object> rows = new ArrayList<>();
    try {
      for (int count = decoder.open(record, "topic");
          count > 0;
          count += decoder.furtherRows() - 1) {
        assembler.begin();
        decoder.readRow();
        BadValue fault = assembler.worstFault();
        if (fault != null && (mode != OnError.NULL || fault.dropsRow())) {
          rows.add(fault.describe());
        } else if (assembler.wasFilteredOut()) {
          rows.add("filtered");
        } else {
          rows.add(RandomData.plain(assembler.finish(), plan.producedType()));
        }
      }
    } catch (BrokenRecordException e) {
      rows.add("broken: " + e.getMessage());
    }
    return rows;
  }

  String read(String record) throws IOException {
    return read(record.getBytes(UTF_8)).stream()
        .map(String::valueOf)
        .collect(Collectors.joining("; "));
  }
}
