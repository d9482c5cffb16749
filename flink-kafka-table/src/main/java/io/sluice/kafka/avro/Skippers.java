package io.sluice.kafka.avro;

import io.sluice.core.scan.BrokenRecordException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Plans how to pass over values. A skipper finds a record broken exactly where a reader would, so
 * that the rows of a query do not depend on the columns that it reads.
 */
final class Skippers {
  private final Map<Schema, ValueReader> records = new IdentityHashMap<>();

  ValueReader of(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> ValueReader.NOTHING;
      case BOOLEAN -> AvroInput::readBoolean;
      case INT -> AvroInput::readInt;
      case LONG -> AvroInput::readLong;
      case FLOAT -> fixed(Float.BYTES);
      case DOUBLE -> fixed(Double.BYTES);
      case FIXED -> fixed(schema.getFixedSize());
      case STRING, BYTES -> in -> in.take(in.readLength());
      case ENUM -> {
        int symbols = schema.getEnumSymbols().size();
        yield in -> in.readIndex(symbols, "enum");
      }
      case ARRAY -> items(of(schema.getElementType()));
      case MAP ->
          items(
              new ValueReader.Sequence(List.of(of(AvroSchemas.STRING), of(schema.getValueType()))));
      case UNION -> ValueReader.union(schema.getTypes().stream().map(this::of).toList());
      case RECORD -> records.computeIfAbsent(schema, RecordSkipper::new);
    };
  }

  ValueReader fields(List<Schema.Field> fields) {
    return new ValueReader.Sequence(fields.stream().map(field -> of(field.schema())).toList());
  }

  private static ValueReader fixed(int size) {
    return in -> in.take(size);
  }

  private static ValueReader items(ValueReader item) {
    return in -> in.readItems(item);
  }

  /** Planned on first use, since a record may contain itself. */
  private final class RecordSkipper implements ValueReader {
    private final Schema schema;
    private @Nullable ValueReader fields;

    RecordSkipper(Schema schema) {
      this.schema = schema;
    }

    @Override
    public void read(AvroInput in) throws BrokenRecordException {
      if (fields == null) {
        fields = fields(schema.getFields());
      }
      in.enter();
      fields.read(in);
      in.leave();
    }
  }
}
