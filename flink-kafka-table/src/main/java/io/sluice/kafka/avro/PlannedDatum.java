package io.sluice.kafka.avro;

import io.sluice.core.row.RowTarget;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.text.TimeRules;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads whole records of one writer's schema. */
final class PlannedDatum {
  private final ValueReader root;
  private final int nullByte;

  PlannedDatum(Schema writer, @Nullable Schema reader, RowTarget row, TimeRules rules) {
    root = new ReadPlanner(rules).root(writer, reader, row);
    boolean optional = writer.isUnion() && writer.isNullable() && !AvroSchemas.isBareValue(writer);
    nullByte = optional ? writer.getIndexNamed("null") * 2 : -1;
  }

  /** One, or none where the schema is a union with null and the record is that null. */
  int rows(byte[] record, int from) {
    return record.length == from + 1 && (record[from] & 0xFF) == nullByte ? 0 : 1;
  }

  void read(AvroInput in) throws BrokenRecordException {
    root.read(in);
    in.requireEnd();
  }
}
