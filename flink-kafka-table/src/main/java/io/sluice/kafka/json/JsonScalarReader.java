package io.sluice.kafka.json;

import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.row.Target;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Reads a JSON value into a column of a simple type. A STRING takes any value, as written. */
final class JsonScalarReader extends JsonValueReader {
  static final String HALF_A_PAIR = "it has half of a surrogate pair, which is no character";

  private final TextParser parser;
  private final boolean isString;
  private final boolean isBinary;

  /** Null unless the column is a date or a time. */
  private final @Nullable TimeArrayReader timeArrays;

  JsonScalarReader(Target target, TimeRules rules) {
    super(target);
    parser = new TextParser(target, rules);
    isString = target.type().is(LogicalTypeFamily.CHARACTER_STRING);
    isBinary = target.type().is(LogicalTypeFamily.BINARY_STRING);
    boolean isTime = target.type().is(LogicalTypeFamily.DATETIME);
    timeArrays = isTime ? new TimeArrayReader(target, parser, rules) : null;
  }

  @Override
  void read(JsonTokens json, JsonToken token) throws IOException {
    int start = json.valueStart();
    int end = json.skipValue(token);
    convert(json, start, end, json.wasPlain());
  }

  /**
   * Converts a value that has been passed over.
   *
   * @param plain for a string, what {@link JsonTokens#wasPlain} said of it
   */
  void convert(JsonTokens json, int start, int end, boolean plain) throws IOException {
    byte[] text = json.text();
    byte first = text[start];
    if (first == '"') {
      if (plain && isString) {
        target.setBytes(text, start + 1, end - 1);
      } else if (plain || !hasEscape(text, start, end)) {
        parser.parse(text, start + 1, end - 1);
      } else {
        convertEscaped(json, start, end);
      }
    } else if (first != 'n') {
      if (isBinary) {
        target.reject(text, start, end, "it is not a string of Base64");
      } else if (timeArrays == null) {
        parser.parse(text, start, end);
      } else if (first == '[') {
        timeArrays.read(text, start, end);
      } else {
        parser.parseNumber(text, start, end);
      }
    }
  }

  private void convertEscaped(JsonTokens json, int start, int end) throws IOException {
    ByteBuffer value = json.unescape(start + 1);
    if (value == null) {
      target.reject(json.text(), start + 1, end - 1, HALF_A_PAIR);
    } else {
      parser.parse(value.array(), 0, value.limit());
    }
  }

  private static boolean hasEscape(byte[] text, int start, int end) {
    for (int at = start; at < end; at++) {
      if (text[at] == '\\') {
        return true;
      }
    }
    return false;
  }
}
