package io.sluice.kafka.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.core.infer.InferredType;
import io.sluice.core.text.MissingWords;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Shows JSON records to the type inference. */
final class JsonColumns {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Python writes them bare, and Jackson and Sluice as strings. */
  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity", "+Infinity");

  private final InferredType row = new InferredType();
  private final TopicSpellings spellings = new TopicSpellings();

  /** Records that the JSON format would find broken are passed over. */
  JsonColumns(List<byte[]> records) throws IOException {
    for (byte[] record : records) {
      if (holdsRows(record)) {
        try (JsonParser json = open(record)) {
          for (JsonToken token; (token = json.nextToken()) != null; ) {
            if (token == JsonToken.START_OBJECT) {
              addFields(json, row, "");
            }
          }
        }
      }
    }
  }

  InferredType row() {
    return row;
  }

  /** The options with which a table reads these records, and writes others like them. */
  Map<String, String> formatOptions() {
    Map<String, String> options = spellings.options(row.fields());
    options.put("format", "json");
    return options;
  }

  /** Whether the record is a JSON string whose text holds rows. */
  static boolean isEncodedTwice(byte[] record) {
    try (JsonParser json = open(record)) {
      return json.nextToken() == JsonToken.VALUE_STRING
          && !json.getText().isBlank()
          && holdsRows(json.getText().getBytes(UTF_8));
    } catch (IOException notJson) {
      return false;
    }
  }

  /** Whether the record has nothing but objects, and arrays of objects. */
  private static boolean holdsRows(byte[] record) {
    try (JsonParser json = open(record)) {
      boolean inArray = false;
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        if (token == JsonToken.START_OBJECT) {
          skipObject(json);
        } else if (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
          inArray = !inArray;
        } else {
          return false;
        }
      }
      return true;
    } catch (IOException notJson) {
      return false;
    }
  }

  /** Unlike Jackson's own skipping, this also finds the faults inside strings. */
  private static void skipObject(JsonParser json) throws IOException {
    int depth = json.getParsingContext().getNestingDepth();
    while (json.nextToken() != null && json.getParsingContext().getNestingDepth() >= depth) {
      json.finishToken();
    }
  }

  private static JsonParser open(byte[] record) throws IOException {
    int from = WireFormat.isFramed(record) ? WireFormat.FRAME_BYTES : 0;
    return JSON.createParser(record, from, record.length - from);
  }

  private void addFields(JsonParser json, InferredType object, String parent) throws IOException {
    for (String name; (name = json.nextFieldName()) != null; ) {
      json.nextToken();
      add(json, object.field(name), parent + name);
    }
  }

  private void add(JsonParser json, InferredType type, String column) throws IOException {
    if (type.isString()) {
      json.skipChildren();
      return;
    }
    switch (json.currentToken()) {
      case START_OBJECT -> {
        type.addObject();
        addFields(json, type, column + ".");
      }
      case START_ARRAY -> {
        InferredType element = type.addArray();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          add(json, element, column);
        }
      }
      case VALUE_STRING -> addString(json.getText(), type, column);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> addNumber(json.getText(), type);
      case VALUE_TRUE, VALUE_FALSE -> type.addBoolean();
      default -> {}
    }
  }

  private void addString(String text, InferredType type, String column) {
    byte[] bytes = text.getBytes(UTF_8);
    if (NON_FINITE.contains(text)) {
      type.addNonFinite();
    } else if (!MissingWords.matches(bytes, 0, bytes.length)) {
      type.addString(bytes, 0, bytes.length);
      spellings.add(column, text);
    }
  }

  private static void addNumber(String text, InferredType type) {
    if (NON_FINITE.contains(text)) {
      // Unlike a string, it is a number even with no other beside it.
      type.addNumber("0");
      type.addNonFinite();
    } else {
      type.addNumber(text);
    }
  }
}
