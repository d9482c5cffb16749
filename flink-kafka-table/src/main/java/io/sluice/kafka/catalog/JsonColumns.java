package io.sluice.kafka.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.infer.InferredType;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.List;

/** Shows JSON records to the type inference. */
final class JsonColumns {
  private static final JsonFactory JSON = new JsonFactory();

  private JsonColumns() {}

  /** Records that the JSON format would find broken are passed over. */
  static InferredType infer(List<byte[]> records) throws IOException {
    InferredType row = new InferredType();
    for (byte[] record : records) {
      if (holdsRows(record)) {
        try (JsonParser json = open(record)) {
          for (JsonToken token; (token = json.nextToken()) != null; ) {
            if (token == JsonToken.START_OBJECT) {
              addFields(json, row);
            }
          }
        }
      }
    }
    return row;
  }

  /** Whether the record is one object, or an array of objects. */
  private static boolean holdsRows(byte[] record) {
    try (JsonParser json = open(record)) {
      JsonToken token = json.nextToken();
      if (token == JsonToken.START_ARRAY) {
        while ((token = json.nextToken()) == JsonToken.START_OBJECT) {
          skipObject(json);
        }
        return token == JsonToken.END_ARRAY && json.nextToken() == null;
      } else if (token == JsonToken.START_OBJECT) {
        skipObject(json);
        return json.nextToken() == null;
      }
      return false;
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

  private static void addFields(JsonParser json, InferredType object) throws IOException {
    for (String name; (name = json.nextFieldName()) != null; ) {
      json.nextToken();
      add(json, object.field(name));
    }
  }

  private static void add(JsonParser json, InferredType type) throws IOException {
    if (type.isString()) {
      json.skipChildren();
      return;
    }
    switch (json.currentToken()) {
      case START_OBJECT -> {
        type.addObject();
        addFields(json, type);
      }
      case START_ARRAY -> {
        InferredType element = type.addArray();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          add(json, element);
        }
      }
      case VALUE_STRING -> {
        byte[] text = json.getText().getBytes(UTF_8);
        type.addString(text, 0, text.length);
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> type.addNumber(json.getText());
      case VALUE_TRUE, VALUE_FALSE -> type.addBoolean();
      default -> {}
    }
  }
}
