package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.row.Words;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Reads records that hold a JSON object, or an array of them. */
final class JsonDecoder implements PlannedDecoder {

  private static final Pattern JACKSON_ADVICE = Pattern.compile(": |, from `| \\((start|for) ");

  /** Jackson keeps the names that it has seen, so its tokenizer is replaced now and then. */
  private static final int BYTES_PER_TOKENIZER = 4 << 20;

  private final JsonFormat.Reading options;
  private final JsonObjectReader reader;
  private JsonTokens json = new JsonTokens();
  private long bytesRead;
  private byte[] record = {};
  private boolean isArray;
  private int[] elementStarts = new int[16];
  private int nextElement;

  JsonDecoder(RowTarget row, JsonFormat.Reading options) {
    this.options = options;
    reader = JsonObjectReader.root(row, options);
  }

  @Override
  public RecordDecoder twin(RowTarget row) {
    return new JsonDecoder(row, options);
  }

  @Override
  public int open(byte[] bytes, String topic) throws BrokenRecordException {
    bytesRead += bytes.length;
    if (bytesRead > BYTES_PER_TOKENIZER) {
      json = new JsonTokens();
      bytesRead = 0;
    }
    record = bytes;
    try {
      JsonToken first = json.open(bytes, textStart(bytes), bytes.length);
      isArray = first == JsonToken.START_ARRAY;
      if (isArray) {
        return findElements();
      } else if (first != JsonToken.START_OBJECT) {
        throw new BrokenRecordException(
            first == null ? "it is empty" : "it is neither a JSON object nor an array of them");
      }
      return 1;
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  @Override
  public void readRow() throws BrokenRecordException {
    try {
      if (isArray) {
        json.open(record, elementStarts[nextElement++], record.length);
        reader.locate(json);
      } else {
        reader.locate(json);
        expectEnd();
      }
      reader.convert(json);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Checks the whole array first, so that a broken one gives no row at all. */
  private int findElements() throws IOException, BrokenRecordException {
    int count = 0;
    for (JsonToken token; (token = json.nextToken()) != JsonToken.END_ARRAY; count++) {
      if (token != JsonToken.START_OBJECT) {
        throw new BrokenRecordException("element " + (count + 1) + " is not a JSON object");
      }
      if (count == elementStarts.length) {
        elementStarts = Arrays.copyOf(elementStarts, count * 2);
      }
      elementStarts[count] = json.valueStart();
      json.skipValue(token);
    }
    expectEnd();
    nextElement = 0;
    return count;
  }

  private void expectEnd() throws IOException, BrokenRecordException {
    if (!json.isAtEnd()) {
      throw new BrokenRecordException("there is more after the end of its JSON value");
    }
  }

  /** Past a schema registry's zero byte and id, or a byte-order mark. */
  private static int textStart(byte[] bytes) {
    if (WireFormat.isFramed(bytes)) {
      return WireFormat.FRAME_BYTES;
    }
    return bytes.length > 3 && Words.getPart(bytes, 0, 3) == 0xBFBBEF ? 3 : 0;
  }

  private BrokenRecordException malformed(IOException e) {
    String problem = e instanceof JacksonException j ? j.getOriginalMessage() : e.getMessage();
    // Jackson goes on to name its own features and classes, which would not help.
    String gist = JACKSON_ADVICE.split(String.valueOf(problem), 2)[0];
    String start = new String(record, 0, Math.min(record.length, 256), UTF_8);
    return new BrokenRecordException(
        "it is not valid JSON (%s): %s".formatted(gist, Target.shorten(start)));
  }
}
