package io.sluice.kafka.json;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Words;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.registry.WireFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Reads records that hold JSON objects: one, an array of them, or several in turn. */
final class JsonDecoder implements PlannedDecoder {

  private static final Pattern JACKSON_ADVICE = Pattern.compile(": |, from `| \\((start|for) ");

  /** Jackson keeps the names that it has seen, so its tokenizer is replaced now and then. */
  private static final int BYTES_PER_TOKENIZER = 4 << 20;

  private final JsonFormat.Reading options;
  private final JsonObjectReader reader;
  private JsonTokens json = new JsonTokens();
  private long bytesRead;
  private byte[] record = {};

  /**
   * Whether the tokenizer stands in the record's first object. Others are found by their starts.
   */
  private boolean inFirstObject;

  private int[] starts = new int[16];
  private int nextStart;
  private int furtherRows;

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
      if (first == null) {
        throw new BrokenRecordException("it is empty");
      }
      inFirstObject = first == JsonToken.START_OBJECT;
      return inFirstObject ? 1 : findObjects(first);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  @Override
  public void readRow() throws BrokenRecordException {
    try {
      if (!inFirstObject) {
        json.open(record, starts[nextStart++], record.length);
      }
      reader.locate(json);
      furtherRows = inFirstObject && !json.isAtEnd() ? findObjects(json.currentToken()) : 0;
      inFirstObject = false;
      reader.convert(json);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  @Override
  public int furtherRows() {
    return furtherRows;
  }

  /** Checks all the rest of the record first, so that a broken one gives no row at all. */
  private int findObjects(JsonToken first) throws IOException, BrokenRecordException {
    int count = 0;
    boolean inArray = false;
    for (JsonToken token = first; token != null; token = json.nextToken()) {
      if (token == JsonToken.START_OBJECT) {
        if (count == starts.length) {
          starts = Arrays.copyOf(starts, count * 2);
        }
        starts[count++] = json.valueStart();
        json.skipValue(token);
      } else if (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        inArray = !inArray;
      } else {
        String what =
            inArray
                ? "an element of its array is not a JSON object"
                : inFirstObject || count > 0
                    ? "what follows its JSON object is not another"
                    : "it is neither a JSON object nor an array of them";
        throw new BrokenRecordException(what + ": " + RecordStart.of(record));
      }
    }
    nextStart = 0;
    return count;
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
    return new BrokenRecordException(
        "it is not valid JSON (%s): %s".formatted(gist, RecordStart.of(record)));
  }
}
