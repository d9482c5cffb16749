package io.sluice.kafka.avro;

import io.sluice.core.row.RowTarget;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.registry.WireFormat;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Avro records of one schema, with nothing around them.
 *
 * @param schemaText the writer's schema, or null to derive it from the table
 * @param prefix what stands in front of this format's options, for messages
 */
record AvroFormat(
    @Nullable String schemaText,
    boolean json,
    boolean legacyTimestamps,
    TimeRules rules,
    String prefix)
    implements PlannedFormat {

  @Override
  public void validate(RowType type, boolean writing) {
    if (writing) {
      encoder(type, IntStream.range(0, type.getFieldCount()).toArray());
    } else {
      schema(type);
    }
  }

  @Override
  public RecordDecoder decoder(RowTarget row) {
    Schema schema = schema(row.rowType());
    PlannedDatum datum = new PlannedDatum(schema, null, row, rules);
    AvroInput in = new AvroInput();
    return new PlannedDecoder() {
      @Override
      public RecordDecoder twin(RowTarget other) {
        return decoder(other);
      }

      @Override
      public int open(byte[] record, String topic) throws BrokenRecordException {
        byte[] binary = json ? AvroJson.toBinary(schema, record) : record;
        in.open(binary, 0);
        return datum.rows(binary, 0);
      }

      @Override
      public void readRow() throws BrokenRecordException {
        try {
          datum.read(in);
        } catch (BrokenRecordException e) {
          throw new BrokenRecordException(e.getMessage() + advice(in.bytes()));
        }
      }
    };
  }

  @Override
  public RecordEncoder encoder(RowType type, int[] positions) {
    Schema schema = schema(type);
    WritePlanner.RowWriter writer = new WritePlanner(rules).root(type, positions, schema);
    AvroOutput out = new AvroOutput();
    return (row, topic) -> {
      out.endAt(0);
      writer.accept(row, out);
      return json ? AvroJson.fromBinary(schema, out.toByteArray()) : out.toByteArray();
    };
  }

  private Schema schema(RowType type) {
    return schemaText == null
        ? DerivedSchema.of(type, legacyTimestamps)
        : AvroSchemas.parse(schemaText, prefix + AvroFormatFactory.SCHEMA.key());
  }

  private String advice(byte[] record) {
    if (!json && WireFormat.isFramed(record) && record[1] == 0) {
      return "; it begins like a record from a schema registry, which needs 'avro-confluent'";
    }
    return schemaText == null
        ? "; if another schema than the table's wrote it, give that as '" + prefix + "schema'"
        : "";
  }
}
