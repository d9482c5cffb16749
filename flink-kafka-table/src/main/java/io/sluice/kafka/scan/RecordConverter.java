package io.sluice.kafka.scan;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.table.RecordLayout;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Assembles the rows of records from their keys, values and metadata, on one thread. */
final class RecordConverter implements AutoCloseable {
  private static final int CACHE_LINE_BYTES = 64;

  private final ScanPlan plan;
  private final OnError onError;
  private final RowDecoding decoding;
  private final RowAssembler row;
  private final boolean upsert;
  private final boolean tombstoneIsRow;
  private final RecordMetadata[] metadata;
  private final Target[] metadataTargets;
  private final RowTarget keyRow;
  private final RowTarget valueRow;
  private final @Nullable RecordDecoder key;
  private final RecordDecoder value;

  /** Stored only so that the JIT keeps the loads of {@link #prefetch}. */
  private int touched;

  private interface Decoders<E extends Exception> {
    RecordDecoder create(RowTarget target, RowAssembler assembler) throws E;
  }

  static RecordConverter create(
      ScanPlan plan,
      OnError onError,
      RowDecoding decoding,
      DeserializationSchema.InitializationContext context)
      throws Exception {
    ReadFormat.Decoders key = decoding.key();
    return new RecordConverter(
        plan,
        onError,
        decoding,
        key == null ? null : (target, assembler) -> key.create(target, assembler, context),
        (target, assembler) -> decoding.value().create(target, assembler, context));
  }

  private <E extends Exception> RecordConverter(
      ScanPlan plan,
      OnError onError,
      RowDecoding decoding,
      @Nullable Decoders<E> keys,
      Decoders<E> values)
      throws E {
    this.plan = plan;
    this.onError = onError;
    this.decoding = decoding;
    row = new RowAssembler(plan, onError);
    RecordLayout layout = decoding.layout();
    upsert = layout.upsert();
    tombstoneIsRow = upsert || decoding.tombstoneIsNull();
    metadata =
        Arrays.stream(RecordMetadata.values())
            .filter(column -> plan.columns().contains(column.column()))
            .toArray(RecordMetadata[]::new);
    metadataTargets =
        Arrays.stream(metadata).map(m -> row.metadata(m.key())).toArray(Target[]::new);
    // A column in both comes from the value, unless it is what tombstones delete by.
    RecordLayout.Part keyPart = layout.key();
    RecordLayout.Part valuePart = layout.value();
    keyRow =
        row.keyColumns(
            keyPart.type(), upsert ? keyPart.positions() : keyPart.positionsExcept(valuePart));
    valueRow =
        row.valueColumns(
            valuePart.type(), upsert ? valuePart.positionsExcept(keyPart) : valuePart.positions());
    // Decoded even if unread, so that a broken key drops the same rows from every query.
    boolean needsKey = upsert || !valuePart.columns().containsAll(keyPart.columns());
    key = needsKey && keys != null ? keys.create(keyRow, row) : null;
    value = values.create(valueRow, row);
  }

  /** False where a format is not ours, and may keep state from record to record. */
  boolean canHaveTwin() {
    return value instanceof PlannedDecoder && (key == null || key instanceof PlannedDecoder);
  }

  /** The same converter for another thread, which may call this. */
  RecordConverter twin() {
    return new RecordConverter(
        plan,
        onError,
        decoding,
        key instanceof PlannedDecoder keys ? (target, assembler) -> keys.twin(target) : null,
        (target, assembler) -> ((PlannedDecoder) value).twin(target));
  }

  /** Takes the next record, and tells how often to call {@link #nextRow} for it. */
  int open(ConsumerRecord<byte[], byte[]> record) throws BrokenRecordException, IOException {
    if (record.value() == null) {
      return tombstoneIsRow ? 1 : 0;
    }
    prefetch(record.value());
    return value.open(record.value(), record.topic());
  }

  RowAssembler nextRow(ConsumerRecord<byte[], byte[]> record)
      throws BrokenRecordException, IOException {
    begin(record);
    if (record.value() != null) {
      value.readRow();
    } else if (!upsert) {
      valueRow.end();
    }
    if (upsert) {
      row.setRowKind(record.value() == null ? RowKind.DELETE : RowKind.UPDATE_AFTER);
    }
    return row;
  }

  /** How many more rows the last {@link #nextRow} has found in its record. */
  int furtherRows(ConsumerRecord<byte[], byte[]> record) {
    return record.value() == null ? 0 : value.furtherRows();
  }

  @Override
  public void close() {
    try (value) {
      if (key != null) {
        key.close();
      }
    }
  }

  /** Another core wrote these bytes. Asked for together, their cache lines arrive together. */
  private void prefetch(byte[] bytes) {
    int sum = touched;
    for (int at = 0; at < bytes.length; at += CACHE_LINE_BYTES) {
      sum += bytes[at];
    }
    touched = sum;
  }

  private void begin(ConsumerRecord<byte[], byte[]> record)
      throws BrokenRecordException, IOException {
    row.begin();
    for (int i = 0; i < metadata.length; i++) {
      metadata[i].copy(record, metadataTargets[i]);
    }
    if (key != null) {
      readKey(key, record);
    }
  }

  private void readKey(RecordDecoder decoder, ConsumerRecord<byte[], byte[]> record)
      throws BrokenRecordException, IOException {
    byte[] bytes = record.key();
    // Some producers send an empty key for none. Only one of Flink's formats, raw, has use for it.
    if (bytes == null || (bytes.length == 0 && !(decoder instanceof DiscoveredDecoder))) {
      keyRow.end();
      return;
    }
    try {
      int rows = decoder.open(bytes, record.topic());
      if (rows != 1) {
        throw new BrokenRecordException("it holds " + rows + " rows");
      }
      decoder.readRow();
      if (decoder.furtherRows() > 0) {
        throw new BrokenRecordException("it holds several rows");
      }
    } catch (BrokenRecordException e) {
      throw new BrokenRecordException("its key is broken: " + e.getMessage());
    }
  }
}
