package io.sluice.kafka.json;

import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.row.ArrayTarget;
import io.sluice.core.row.MapTarget;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.text.MissingWords;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value into a target. There is one for each field that must be converted. */
abstract class JsonValueReader {
  final Target target;

  JsonValueReader(Target target) {
    this.target = target;
  }

  static JsonValueReader of(Target target, JsonFormat.Reading options) {
    if (target instanceof RowTarget row) {
      return new JsonObjectReader(row, options);
    } else if (target instanceof ArrayTarget array) {
      return new ArrayReader(array, options);
    } else if (target instanceof MapTarget map) {
      return new MapReader(map, options);
    }
    return new JsonScalarReader(target, options.timeRules());
  }

  /** Reads the value that begins with the current token, to its end. */
  abstract void read(JsonTokens json, JsonToken token) throws IOException;

  /** Whether the value is the expected object or array. If not, it has been dealt with. */
  final boolean opens(JsonTokens json, JsonToken token, JsonToken expected) throws IOException {
    if (token != expected && token != JsonToken.VALUE_NULL) {
      int start = json.valueStart();
      int end = json.skipValue(token);
      if (token != JsonToken.VALUE_STRING || !isMissingWord(json.unescape(start + 1))) {
        String kind = expected == JsonToken.START_ARRAY ? "array" : "object";
        target.reject(json.text(), start, end, "it is not a JSON " + kind);
      }
    }
    return token == expected;
  }

  private static boolean isMissingWord(@Nullable ByteBuffer text) {
    return text != null && MissingWords.matches(text.array(), 0, text.limit());
  }

  private static final class ArrayReader extends JsonValueReader {
    private final ArrayTarget array;
    private final JsonValueReader element;

    ArrayReader(ArrayTarget array, JsonFormat.Reading options) {
      super(array);
      this.array = array;
      element = of(array.element(), options);
    }

    @Override
    void read(JsonTokens json, JsonToken token) throws IOException {
      if (opens(json, token, JsonToken.START_ARRAY)) {
        array.begin();
        for (JsonToken next; (next = json.nextToken()) != JsonToken.END_ARRAY; array.add()) {
          element.read(json, next);
        }
        array.end();
      }
    }
  }

  private static final class MapReader extends JsonValueReader {
    private final MapTarget map;
    private final JsonValueReader value;

    MapReader(MapTarget map, JsonFormat.Reading options) {
      super(map);
      this.map = map;
      value = of(map.value(), options);
    }

    @Override
    void read(JsonTokens json, JsonToken token) throws IOException {
      if (opens(json, token, JsonToken.START_OBJECT)) {
        map.begin();
        for (String name; (name = json.nextFieldName()) != null; map.add()) {
          ByteBuffer key = json.encode(CharBuffer.wrap(name.toCharArray()));
          if (key == null) {
            map.key().reject(name, JsonScalarReader.HALF_A_PAIR);
          } else {
            map.key().setBytes(key.array(), 0, key.limit());
          }
          value.read(json, json.nextToken());
        }
        map.end();
      }
    }
  }
}
