package io.sluice.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.formats.avro.AvroRowDataSerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** How rows become records. None of Sluice's own code takes part. */
public enum Encoding {
  JSON("json"),
  /** Each record has its keys in another order. */
  SHUFFLED_JSON("json"),
  /** Each record lacks about a third of its keys. */
  SPARSE_JSON("json"),
  JSON_1_PERCENT_BAD("json"),
  JSON_HALF_BAD("json"),
  AVRO("avro"),
  /** Framed with the ids of {@link Registry}'s schemas, at random. */
  REGISTRY_AVRO("avro-confluent"),
  CSV("csv"),
  QUOTED_CSV("csv");

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

  private final String format;

  Encoding(String format) {
    this.format = format;
  }

  /** The value of the {@code format} option. */
  public String format() {
    return format;
  }

  /** Whether such records are lines of files, and not the values of a topic. */
  public boolean inFiles() {
    return format.equals("csv");
  }

  /** The records of {@link Shape#sample}. */
  public List<byte[]> encode(Shape shape, long seed, long rows) throws Exception {
    Random random = new Random(~seed);
    RowType type = shape.type();
    List<byte[]> records = new ArrayList<>();
    if (this == AVRO || this == REGISTRY_AVRO) {
      SerializationSchema<RowData> avro = new AvroRowDataSerializationSchema(type);
      avro.open(null);
      for (RowData row : shape.binarySample(seed, rows)) {
        records.add(
            this == AVRO ? avro.serialize(row) : Registry.frame(avro.serialize(row), random));
      }
    } else {
      for (Row row : shape.sample(seed, rows)) {
        Map<String, Object> fields = fields(row, type);
        records.add(inFiles() ? csv(fields) : json(fields, random));
      }
    }
    return records;
  }

  private byte[] csv(Map<String, Object> fields) {
    String quote = this == QUOTED_CSV ? "\"" : "";
    return fields.values().stream()
        .map(String::valueOf)
        .collect(joining(quote + "," + quote, quote, quote + "\n"))
        .getBytes(UTF_8);
  }

  private byte[] json(Map<String, Object> fields, Random random) throws IOException {
    List<String> keys = new ArrayList<>(fields.keySet());
    if (this == SHUFFLED_JSON) {
      Collections.shuffle(keys, random);
    } else if (this == SPARSE_JSON) {
      keys.removeIf(key -> random.nextInt(3) == 0);
    }
    Map<String, Object> object = new LinkedHashMap<>();
    keys.forEach(key -> object.put(key, fields.get(key)));
    int badPercent = this == JSON_HALF_BAD ? 50 : this == JSON_1_PERCENT_BAD ? 1 : 0;
    if (random.nextInt(100) < badPercent) {
      if (random.nextBoolean()) {
        return ("Connection reset while sending " + object).getBytes(UTF_8);
      }
      object.put("quantity", "many");
    }
    return MAPPER.writeValueAsBytes(object);
  }

  private static Map<String, Object> fields(Row row, RowType type) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (RowType.RowField field : type.getFields()) {
      fields.put(field.getName(), plain(row.getFieldAs(fields.size()), field.getType()));
    }
    return fields;
  }

  private static Object plain(Object value, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case ROW -> fields((Row) value, (RowType) type);
      case ARRAY ->
          Arrays.stream((Object[]) value)
              .map(each -> plain(each, type.getChildren().get(0)))
              .toList();
      case DATE -> value.toString();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> TIMESTAMP.format((LocalDateTime) value);
      default -> value;
    };
  }
}
