package io.sluice.kafka.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/**
 * Between Avro's JSON forms and its binary one, so that the planned readers and writers need to
 * know only the latter. Avro's own JSON decoder is not used: it reads 1.5 as the int 1.
 */
final class AvroJson {
  private static final ObjectReader JSON =
      new ObjectMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private final AvroOutput out = new AvroOutput();
  private int depth;

  private AvroJson() {}

  interface Printer {
    String print(byte[] bytes, int from, int to) throws IOException;
  }

  /** The binary form of a record in Avro's JSON encoding. */
  static byte[] toBinary(Schema schema, byte[] json) throws BrokenRecordException {
    AvroJson converter = new AvroJson();
    try {
      converter.write(schema, JSON.readTree(json), true);
    } catch (IOException e) {
      String why = e instanceof JsonProcessingException p ? p.getOriginalMessage() : e.getMessage();
      throw new BrokenRecordException("it is not valid JSON: " + why);
    }
    return converter.out.toByteArray();
  }

  /** A binary record in Avro's JSON encoding. */
  static byte[] fromBinary(Schema schema, byte[] binary) throws IOException {
    Object datum =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().binaryDecoder(binary, null));
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    Encoder encoder = EncoderFactory.get().jsonEncoder(schema, json);
    new GenericDatumWriter<>(schema).write(datum, encoder);
    encoder.flush();
    return json.toByteArray();
  }

  /** The binary form of a field's default, or null if it has none that matches its type. */
  static byte @Nullable [] defaultValue(Schema.Field field) {
    if (!field.hasDefaultValue()) {
      return null;
    }
    AvroJson converter = new AvroJson();
    try {
      converter.write(field.schema(), Accessor.defaultValue(field), false);
      return converter.out.toByteArray();
    } catch (BrokenRecordException e) {
      return null;
    }
  }

  /** Prints values as plain JSON, with decimals and times as people write them. */
  static Printer printer(Schema schema) {
    GenericData data = new GenericData();
    data.addLogicalTypeConversion(new Conversions.DecimalConversion());
    data.addLogicalTypeConversion(new TimeConversions.DateConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimeMillisConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimeMicrosConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimestampMicrosConversion());
    data.addLogicalTypeConversion(new TimeConversions.LocalTimestampMillisConversion());
    data.addLogicalTypeConversion(new TimeConversions.LocalTimestampMicrosConversion());
    GenericDatumReader<Object> reader =
        new GenericDatumReader<>(schema, schema, data) {
          /** Avro would replace bytes that are not UTF-8. */
          @Override
          protected Object readString(@Nullable Object old, Schema expected, Decoder in)
              throws IOException {
            Utf8 text = in.readString(null);
            return UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(text.getBytes(), 0, text.getByteLength()))
                .toString();
          }
        };
    return (bytes, from, to) ->
        data.toString(
            reader.read(null, DecoderFactory.get().binaryDecoder(bytes, from, to - from, null)));
  }

  /**
   * @param tagged whether a union's value names its branch, as in a record but not in a default
   */
  private void write(Schema schema, JsonNode node, boolean tagged) throws BrokenRecordException {
    if (!matches(schema, node)) {
      throw mismatch(schema, node);
    }
    switch (schema.getType()) {
      case BOOLEAN -> out.writeBoolean(node.booleanValue());
      case INT, LONG -> out.writeLong(node.longValue());
      case FLOAT -> out.writeFloat((float) node.asDouble());
      case DOUBLE -> out.writeDouble(node.asDouble());
      case STRING -> out.writeBytes(utf8(node.textValue()));
      case BYTES -> out.writeBytes(node.textValue().getBytes(ISO_8859_1));
      case FIXED -> out.add(node.textValue().getBytes(ISO_8859_1));
      case ENUM -> out.writeLong(schema.getEnumOrdinal(node.textValue()));
      case UNION -> writeUnion(schema, node, tagged);
      case RECORD -> writeRecord(schema, node, tagged);
      case ARRAY -> {
        out.beginItems(node.size());
        for (JsonNode element : node) {
          write(schema.getElementType(), element, tagged);
        }
        out.endItems();
      }
      case MAP -> {
        out.beginItems(node.size());
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
          out.writeBytes(utf8(entry.getKey()));
          write(schema.getValueType(), entry.getValue(), tagged);
        }
        out.endItems();
      }
      case NULL -> {}
    }
  }

  private void writeRecord(Schema schema, JsonNode node, boolean tagged)
      throws BrokenRecordException {
    // A default may stand for its own record, and so for itself, without end.
    if (++depth > AvroInput.MAX_DEPTH) {
      throw AvroInput.tooDeep();
    }
    for (Schema.Field field : schema.getFields()) {
      if (node.has(field.name())) {
        write(field.schema(), node.get(field.name()), tagged);
      } else if (field.hasDefaultValue()) {
        write(field.schema(), Accessor.defaultValue(field), false);
      } else {
        throw AvroInput.broken("it lacks the field '" + field.name() + "'");
      }
    }
    depth--;
  }

  private void writeUnion(Schema union, JsonNode node, boolean tagged)
      throws BrokenRecordException {
    for (int i = 0; i < union.getTypes().size(); i++) {
      Schema branch = union.getTypes().get(i);
      boolean wrapped = tagged && !node.isNull();
      if (wrapped ? node.size() == 1 && node.has(branch.getFullName()) : matches(branch, node)) {
        out.writeLong(i);
        write(branch, wrapped ? node.get(branch.getFullName()) : node, tagged);
        return;
      }
    }
    throw mismatch(union, node);
  }

  private static boolean matches(Schema schema, JsonNode node) {
    return switch (schema.getType()) {
      case NULL -> node.isNull();
      case BOOLEAN -> node.isBoolean();
      case INT -> node.canConvertToExactIntegral() && node.canConvertToInt();
      case LONG -> node.isIntegralNumber() && node.canConvertToLong();
      case FLOAT -> isFloating(node) && !(node.isNumber() && Float.isInfinite(node.floatValue()));
      case DOUBLE -> isFloating(node) && !(node.isNumber() && Double.isInfinite(node.asDouble()));
      case STRING -> node.isTextual();
      case BYTES -> isBytes(node);
      case FIXED -> isBytes(node) && node.textValue().length() == schema.getFixedSize();
      case ENUM -> node.isTextual() && schema.hasEnumSymbol(node.textValue());
      case ARRAY -> node.isArray();
      case MAP, RECORD -> node.isObject();
      case UNION -> true;
    };
  }

  private static byte[] utf8(String text) throws BrokenRecordException {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw AvroInput.broken("a string has half of a surrogate pair");
    }
    return text.getBytes(UTF_8);
  }

  private static boolean isFloating(JsonNode node) {
    return node.isNumber() || NOT_FINITE.contains(node.asText());
  }

  private static boolean isBytes(JsonNode node) {
    return node.isTextual() && ISO_8859_1.newEncoder().canEncode(node.textValue());
  }

  private static BrokenRecordException mismatch(Schema schema, JsonNode node) {
    return AvroInput.broken(
        "expected %s but found '%s'"
            .formatted(AvroSchemas.describe(schema), Target.shorten(node.toString())));
  }
}
