package io.sluice.kafka.avro;

import io.sluice.core.row.RowTarget;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.registry.RegisteredSchema;
import io.sluice.kafka.registry.RegistryClient;
import io.sluice.kafka.registry.RegistrySettings;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads each record by the schema that its id names, and keeps the plans of the latest ids. */
final class ConfluentDecoder implements PlannedDecoder {
  static final int MAX_SCHEMAS = 1000;
  static final int MAX_SCHEMA_CHARACTERS = 8 << 20;

  /** An id that is unknown now may be known in a moment, so it is soon asked for again. */
  private static final long UNKNOWN_FOR_NANOS = Duration.ofSeconds(1).toNanos();

  private final Schemas schemas;
  private final BiFunction<Schema, RowTarget, PlannedDatum> planner;
  private final RowTarget row;

  /** The schemas of the plans, for a twin to look at. */
  private final Map<Integer, RegisteredSchema> fetched = new ConcurrentHashMap<>();

  private final Map<Integer, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);
  private final AvroInput in = new AvroInput();
  private int characters;
  private @Nullable Plan current;

  private sealed interface Plan {}

  /**
   * @param bare whether the schema is just bytes, which Confluent's serializers send with no length
   */
  private record Known(int id, PlannedDatum datum, boolean bare, int characters) implements Plan {}

  private record Unusable(String reason, long since) implements Plan {}

  private interface Schemas {
    RegisteredSchema byId(int id) throws IOException;
  }

  ConfluentDecoder(
      RegistrySettings registry,
      BiFunction<Schema, RowTarget, PlannedDatum> planner,
      RowTarget row) {
    this(id -> fetch(registry, id), planner, row);
  }

  private ConfluentDecoder(
      Schemas schemas, BiFunction<Schema, RowTarget, PlannedDatum> planner, RowTarget row) {
    this.schemas = schemas;
    this.planner = planner;
    this.row = row;
  }

  @Override
  public RecordDecoder twin(RowTarget other) {
    return new ConfluentDecoder(
        id -> fetched.getOrDefault(id, new RegisteredSchema.Other("not fetched yet")),
        planner,
        other);
  }

  @Override
  public int open(byte[] record, String topic) throws BrokenRecordException, IOException {
    if (!WireFormat.isFramed(record)) {
      throw new BrokenRecordException(
          "it does not begin with a zero byte and a schema id; plain Avro needs the format 'avro', without the options of 'avro-confluent'");
    }
    int id = WireFormat.schemaId(record);
    if (!(current instanceof Known last && last.id() == id)) {
      current = plan(id);
    }
    if (current instanceof Unusable unusable) {
      throw new BrokenRecordException(unusable.reason());
    }
    Known known = (Known) current;
    if (known.bare()) {
      AvroOutput withLength = new AvroOutput();
      withLength.writeBytes(record, WireFormat.FRAME_BYTES, record.length - WireFormat.FRAME_BYTES);
      in.open(withLength.toByteArray(), 0);
    } else {
      in.open(record, WireFormat.FRAME_BYTES);
    }
    return known.datum().rows(record, WireFormat.FRAME_BYTES);
  }

  @Override
  public void readRow() throws BrokenRecordException {
    Known known = (Known) Objects.requireNonNull(current);
    try {
      known.datum().read(in);
    } catch (BrokenRecordException e) {
      throw new BrokenRecordException(e.getMessage() + " (schema id " + known.id() + ")");
    }
  }

  private Plan plan(int id) throws IOException {
    Plan plan = plans.get(id);
    if (plan == null
        || (plan instanceof Unusable old && System.nanoTime() - old.since() > UNKNOWN_FOR_NANOS)) {
      RegisteredSchema found = schemas.byId(id);
      fetched.put(id, found);
      plan = plan(id, found);
      plans.put(id, plan);
      characters += weight(plan);
      Iterator<Map.Entry<Integer, Plan>> eldest = plans.entrySet().iterator();
      while (plans.size() > MAX_SCHEMAS || characters > MAX_SCHEMA_CHARACTERS) {
        Map.Entry<Integer, Plan> dropped = eldest.next();
        characters -= weight(dropped.getValue());
        fetched.remove(dropped.getKey());
        eldest.remove();
      }
    }
    return plan;
  }

  private static RegisteredSchema fetch(RegistrySettings registry, int id) throws IOException {
    try (RegistryClient client = new RegistryClient(registry)) {
      return client.byId(id).orElse(new RegisteredSchema.Other("unknown to the registry"));
    }
  }

  private Plan plan(int id, RegisteredSchema found) {
    if (found instanceof RegisteredSchema.Avro avro) {
      boolean bare = avro.schema().getType() == Schema.Type.BYTES;
      return new Known(id, planner.apply(avro.schema(), row), bare, avro.characters());
    }
    String reason = "its schema id " + id + " is " + ((RegisteredSchema.Other) found).what();
    return new Unusable(reason, System.nanoTime());
  }

  private static int weight(Plan plan) {
    return plan instanceof Known known ? known.characters() : 0;
  }
}
