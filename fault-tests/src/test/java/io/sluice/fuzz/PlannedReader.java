package io.sluice.fuzz;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.format.RecordDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;

/** One of the Kafka formats' readers, driven as a scan drives it. */
public final class PlannedReader {
  private final RowType producedType;
  private final RowAssembler row;
  private final RecordDecoder decoder;

  public PlannedReader(PlannedFormat format, ScanPlan plan) {
    RowType type = plan.physicalType();
    producedType = plan.producedType();
    row = new RowAssembler(plan, OnError.NULL);
    decoder =
        format.decoder(row.valueColumns(type, IntStream.range(0, type.getFieldCount()).toArray()));
  }

  public static PlannedFormat format(PlannedFormatFactory factory, Map<String, String> options) {
    return factory.create(
        new PlannedFormatFactory.Context(
            Configuration.fromMap(options), factory.identifier() + ".", false, TextOracle.ZONE));
  }

  /** What is wrong with a record of one row, if anything. */
  public Optional<String> complaint(byte[] record) throws IOException {
    try {
      decoder.open(record, "topic");
      row.begin();
      decoder.readRow();
      return Optional.ofNullable(row.worstFault()).map(BadValue::describe);
    } catch (BrokenRecordException e) {
      return Optional.of(e.getMessage());
    }
  }

  /** The record's rows, or nothing if it is broken. */
  Optional<List<Outcome>> read(byte[] record) throws IOException {
    List<Outcome> rows = new ArrayList<>();
    try {
      for (int count = decoder.open(record, "topic");
          count > 0;
          count += decoder.furtherRows() - 1) {
        row.begin();
        decoder.readRow();
        rows.add(Outcome.actual(row, producedType));
      }
      return Optional.of(rows);
    } catch (BrokenRecordException e) {
      Outcome.requireEqual(rows, List.of(), "the rows of a broken record");
      return Optional.empty();
    }
  }

  /** Reads a record between two of a sound one, whose rows it must not change. */
  Optional<List<Outcome>> readBetween(byte[] sound, byte[] record) throws IOException {
    List<Outcome> before = read(sound).orElseThrow();
    Optional<List<Outcome>> rows = read(record);
    Outcome.requireEqual(read(sound), Optional.of(before), "the next record");
    return rows;
  }
}
