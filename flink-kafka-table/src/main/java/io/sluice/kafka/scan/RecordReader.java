package io.sluice.kafka.scan;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.table.RecordLayout;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Turns the records of one source reader into rows. It is made where it runs, never shipped. */
final class RecordReader implements KafkaRecordDeserializationSchema<RowData>, AutoCloseable {
  private static final long serialVersionUID = 1L;
  private static final int CACHE_LINE_BYTES = 64;

  private final transient RowAssembler row;
  private final transient ScanGate<ConsumerRecord<byte[], byte[]>> gate;
  private final transient IdlePartitions activity;
  private final RowType producedType;
  private final boolean upsert;
  private final boolean tombstoneIsNull;
  private final RecordMetadata[] metadata;
  private final transient Target[] metadataTargets;
  private final transient RowTarget keyRow;
  private final transient RowTarget valueRow;
  private final transient @Nullable RecordDecoder key;
  private final transient RecordDecoder value;

  /** Stored only so that the JIT keeps the loads of {@link #prefetch}. */
  private int touched;

  RecordReader(
      ScanPlan plan,
      OnError onError,
      RowDecoding decoding,
      ScanGate<ConsumerRecord<byte[], byte[]>> gate,
      IdlePartitions activity,
      DeserializationSchema.InitializationContext context)
      throws Exception {
    this.gate = gate;
    this.activity = activity;
    row = new RowAssembler(plan, onError);
    producedType = plan.producedType();
    RecordLayout layout = decoding.layout();
    upsert = layout.upsert();
    tombstoneIsNull = decoding.tombstoneIsNull();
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
    ReadFormat.Decoders keyDecoders = decoding.key();
    key = needsKey && keyDecoders != null ? keyDecoders.create(keyRow, row, context) : null;
    value = decoding.value().create(valueRow, row, context);
  }

  static String place(ConsumerRecord<?, ?> record) {
    return "topic %s, partition %d, offset %d"
        .formatted(record.topic(), record.partition(), record.offset());
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out)
      throws IOException {
    activity.saw(record);
    if (OffsetGaps.isStandIn(record)) {
      gate.uncount();
      return;
    }
    try {
      if (record.value() != null) {
        prefetch(record.value());
        for (int rows = value.open(record.value(), record.topic()); rows > 0; rows--) {
          begin(record);
          value.readRow();
          emit(record, RowKind.UPDATE_AFTER, out);
        }
      } else if (upsert) {
        begin(record);
        emit(record, RowKind.DELETE, out);
      } else if (tombstoneIsNull) {
        begin(record);
        valueRow.end();
        emit(record, RowKind.INSERT, out);
      }
    } catch (BrokenRecordException e) {
      gate.rejectBroken(record, String.valueOf(e.getMessage()));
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
    } catch (BrokenRecordException e) {
      throw new BrokenRecordException("its key is broken: " + e.getMessage());
    }
  }

  private void emit(
      ConsumerRecord<byte[], byte[]> record, RowKind upsertKind, Collector<RowData> out)
      throws IOException {
    BinaryRowData admitted = gate.admit(row, record);
    if (admitted != null) {
      if (upsert) {
        admitted.setRowKind(upsertKind);
      }
      out.collect(admitted);
    }
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(producedType);
  }

  @Override
  public void close() {
    try (value) {
      if (key != null) {
        key.close();
      }
    }
  }
}
