package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.kafka.format.RecordDecoder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/** Reads with one of Flink's own formats, and copies the columns that the query needs. */
final class DiscoveredDecoder implements RecordDecoder {
  private final DeserializationSchema<RowData> schema;
  private final RowAssembler assembler;
  private final Consumer<RowData> copy;
  private final List<RowData> rows = new ArrayList<>();
  private final Collector<RowData> collector = new ListCollector<>(rows);
  private int next;

  DiscoveredDecoder(
      DeserializationSchema<RowData> schema,
      RowTarget target,
      RowAssembler assembler,
      List<String> metadataKeys) {
    this.schema = schema;
    this.assembler = assembler;
    Consumer<RowData> all = copyRow(target);
    int position = target.rowType().getFieldCount();
    for (String key : metadataKeys) {
      Target metadata = requireNonNull(assembler.metadata(ReadFormat.METADATA_PREFIX + key));
      all = all.andThen(copyField(metadata, position++));
    }
    copy = all;
  }

  @Override
  public int open(byte[] record, String topic) throws BrokenRecordException, IOException {
    rows.clear();
    next = 0;
    try {
      schema.deserialize(record, collector);
    } catch (IOException | RuntimeException e) {
      Throwable cause = e;
      for (Throwable next = e; next != null; next = next.getCause()) {
        cause = next;
        if (isNotTheRecords(cause)) {
          throw e;
        }
      }
      throw new BrokenRecordException(
          "its format cannot read it (%s)".formatted(Target.shorten(String.valueOf(cause))));
    }
    return rows.size();
  }

  @Override
  public void readRow() {
    RowData row = rows.get(next++);
    assembler.setRowKind(row.getRowKind());
    copy.accept(row);
  }

  /** A registry that is down or refuses, or a class that is missing, says nothing of the record. */
  static boolean isNotTheRecords(Throwable cause) {
    // By name, since Confluent's client comes relocated. Its code 40403 is an unknown schema id.
    boolean registryRefused =
        cause.getClass().getSimpleName().equals("RestClientException")
            && !String.valueOf(cause.getMessage()).endsWith("error code: 40403");
    return registryRefused
        || cause instanceof LinkageError
        || cause instanceof SocketException
        || cause instanceof InterruptedIOException
        || cause instanceof UnknownHostException
        || cause instanceof SSLException;
  }

  private static Consumer<RowData> copyRow(RowTarget target) {
    List<Consumer<RowData>> fields =
        target.fields().stream()
            .map(field -> copyField(field, target.rowType().getFieldIndex(field.name())))
            .toList();
    return row -> {
      target.begin();
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).accept(row);
      }
      target.end();
    };
  }

  private static Consumer<RowData> copyField(Target target, int position) {
    RowData.FieldGetter getter = RowData.createFieldGetter(target.type().copy(true), position);
    Consumer<Object> setter;
    if (target instanceof RowTarget nested) {
      Consumer<RowData> copyNested = copyRow(nested);
      setter = value -> copyNested.accept((RowData) value);
    } else {
      setter = target.internalSetter();
    }
    return row -> {
      Object value = getter.getFieldOrNull(row);
      if (value != null) {
        setter.accept(value);
      }
    };
  }
}
