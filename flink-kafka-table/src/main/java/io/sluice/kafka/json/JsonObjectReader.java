package io.sluice.kafka.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.sluice.core.row.Faults;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object into a ROW, in two steps. The first finds where each field's value lies. The
 * second converts them: so the last duplicate wins, and a filter is tested before the rest is done.
 */
final class JsonObjectReader extends JsonValueReader {
  /** Bounds the memory that objects with ever new names can take. */
  private static final int MAX_UNREAD_NAMES = 1024;

  private static final int MAX_UNREAD_NAME_LENGTH = 128;

  private final RowTarget row;
  private final boolean failOnMissingField;
  private final String missingField;
  private final Map<String, Field> byName = new HashMap<>();
  private final Field[] filterFields;
  private final Field[] otherFields;
  private final Field first = new Field("", null, false);
  private long objectNumber;

  /** A name that objects have had, with where its value lies in the one in hand. */
  private static final class Field {
    final SerializedString name;
    final @Nullable JsonValueReader reader;
    final boolean readAtOnce;

    /** The name that came next last time, which is tried first. */
    Field next = this;

    JsonLead lead = JsonLead.NONE;
    JsonLead leadAsFirst = JsonLead.NONE;
    long seenIn = -1;
    int start;
    int end;
    boolean plain;
    int firstFault;
    int endFault;

    Field(String name, @Nullable JsonValueReader reader, boolean readAtOnce) {
      this.name = new SerializedString(name);
      this.reader = reader;
      this.readAtOnce = readAtOnce;
    }
  }

  JsonObjectReader(RowTarget row, JsonFormat.Reading options) {
    this(row, options, false);
  }

  private JsonObjectReader(RowTarget row, JsonFormat.Reading options, boolean filtered) {
    super(row);
    this.row = row;
    failOnMissingField = options.failOnMissingField();
    missingField =
        "the field is missing, and '" + options.prefix() + "fail-on-missing-field' is on";
    List<Field> forFilter = new ArrayList<>();
    List<Field> others = new ArrayList<>();
    for (Target target : row.fields()) {
      JsonValueReader reader = of(target, options);
      // Putting off an object or array means tokenizing it twice, which only a filter can repay.
      boolean atOnce = !(reader instanceof JsonScalarReader) && (!filtered || target.feedsFilter());
      Field field = new Field(target.name(), reader, atOnce);
      byName.put(target.name(), field);
      (target.feedsFilter() ? forFilter : others).add(field);
    }
    filterFields = forFilter.toArray(Field[]::new);
    otherFields = others.toArray(Field[]::new);
  }

  /** The reader of a whole record, for which {@link #convert} may move the tokenizer. */
  static JsonObjectReader root(RowTarget row, JsonFormat.Reading options) {
    return new JsonObjectReader(row, options, row.fields().stream().anyMatch(Target::feedsFilter));
  }

  @Override
  void read(JsonTokens json, JsonToken token) throws IOException {
    if (opens(json, token, JsonToken.START_OBJECT)) {
      locate(json);
      convert(json);
    }
  }

  /** Goes through the object that has just begun, to its end. */
  void locate(JsonTokens json) throws IOException {
    row.begin();
    objectNumber++;
    Field previous = first;
    for (boolean commaDue = false; ; commaDue = true) {
      Field field = previous.next;
      int from = json.position();
      JsonLead lead = commaDue ? field.lead : field.leadAsFirst;
      if (json.skipField(lead)) {
        field.start = from + lead.length();
        if (!commaDue) {
          json.countField();
        }
      } else {
        field = nextField(json, previous);
        if (field == null) {
          return;
        }
        readValue(json, field, from, commaDue);
      }
      field.end = json.position();
      field.plain = json.wasPlain();
      field.seenIn = objectNumber;
      previous = field;
    }
  }

  /** Reads the next name, or the object's end, for which it gives null. */
  private @Nullable Field nextField(JsonTokens json, Field previous) throws IOException {
    Field expected = previous.next;
    if (expected != first && json.nextFieldName(expected.name)) {
      return expected;
    } else if ((expected == first ? json.nextToken() : json.currentToken())
        == JsonToken.END_OBJECT) {
      return null;
    }
    previous.next = lookUp(json.currentName());
    return previous.next;
  }

  /**
   * @param leadStart where the value before this field ended, or the object began
   */
  private void readValue(JsonTokens json, Field field, int leadStart, boolean afterComma)
      throws IOException {
    JsonToken token = json.nextToken();
    if (field.readAtOnce) {
      readAtOnce(json, token, field);
      return;
    }
    field.start = json.valueStart();
    if (field != first && afterComma) {
      field.lead = field.lead.orElse(json.text(), leadStart, field.start);
    } else if (field != first) {
      field.leadAsFirst = field.leadAsFirst.orElse(json.text(), leadStart, field.start);
    }
    json.skipValue(token);
  }

  /** Converts the fields that {@link #locate} found. */
  void convert(JsonTokens json) throws IOException {
    convert(json, filterFields);
    if (!row.isFilteredOut()) {
      convert(json, otherFields);
      row.end();
    }
  }

  private void convert(JsonTokens json, Field[] fields) throws IOException {
    for (Field field : fields) {
      JsonValueReader reader = requireNonNull(field.reader);
      if (field.seenIn != objectNumber) {
        if (failOnMissingField) {
          reader.target.reject("", missingField);
        }
      } else if (reader instanceof JsonScalarReader scalar) {
        scalar.convert(json, field.start, field.end, field.plain);
      } else if (!field.readAtOnce) {
        reader.read(json, requireNonNull(json.open(json.text(), field.start, field.end)));
      }
    }
  }

  private void readAtOnce(JsonTokens json, JsonToken token, Field field) throws IOException {
    JsonValueReader reader = requireNonNull(field.reader);
    Faults faults = row.faults();
    if (field.seenIn == objectNumber) {
      reader.target.clear();
      faults.forget(field.firstFault, field.endFault);
    }
    field.firstFault = faults.mark();
    reader.read(json, token);
    field.endFault = faults.mark();
  }

  private Field lookUp(String name) {
    Field field = byName.get(name);
    if (field != null) {
      return field;
    }
    boolean keep =
        byName.size() < row.fields().size() + MAX_UNREAD_NAMES
            && name.length() <= MAX_UNREAD_NAME_LENGTH
            && name.chars().noneMatch(c -> Character.isSurrogate((char) c));
    if (!keep) {
      return first;
    }
    field = new Field(name, null, false);
    byName.put(name, field);
    return field;
  }
}
