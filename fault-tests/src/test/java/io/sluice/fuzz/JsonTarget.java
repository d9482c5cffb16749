package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.json.JsonFormatFactory;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.types.logical.RowType;

/** The planned JSON reader against a tree that Jackson's plain parser of characters builds. */
public final class JsonTarget {
  private static final RowType COLUMNS =
      RandomData.columns(
          """
          i INT, s STRING, d DOUBLE, n DECIMAL(20,2), b BYTES, t TIMESTAMP_LTZ(6), `é` BOOLEAN,
          a ARRAY<BIGINT>, m MAP<STRING, ARRAY<STRING>>,
          r ROW<s STRING, k INT NOT NULL, a ARRAY<ROW<i SMALLINT, s STRING>>>""");
  private static final PlannedFormat FORMAT =
      PlannedReader.format(new JsonFormatFactory(), Map.of("epoch-unit", "millis"));
  private static final JsonFactory JACKSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final byte[] SOUND = seeds().get(0);

  private JsonTarget() {}

  static List<byte[]> seeds() {
    return Seeds.utf8(
        """
        {"i":1,"s":"plain text","d":1.5e3,"n":"12.345","b":"aGk=","t":"2024-03-15T10:00:00Z",\
        "é":true,"a":[1,null],"m":{"k":["v"]},"r":{"s":"x","k":2,"a":[{"i":3,"s":"y"}]}}""",
        "{\"s\":\"\\u00e9\\ud83d\\udeb2\\n北\",\"\\u0069\":7, \"x\":{\"y\":[false]}}",
        "[{\"i\":1.5},{\"s\":{\"a\": [1.0]}} ]",
        "{\"m\":{\"k\":1,\"k\":[null]},\"r\":{},\"r\":{\"k\":\"1\"},\"a\":[\"x\"],\"a\":[]}",
        "\0\0\0\0\1{\"t\":1710496800000}",
        "{\"d\":NaN,\"i\":\"N/A\",\"r\":\"null\"}\n{\"d\":-Infinity}\r\n[{\"s\":NaN}]",
        "{\"t\":[2024,3,31,2,30,4,783000000]}{\"t\":[2024,3,15,10,0,4,7]}",
        "\uFEFF{\"i\":1}{",
        "{\"s\":\"cut");
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ScanPlan all = ScanPlan.of(COLUMNS);
    Optional<List<Outcome>> actual = new PlannedReader(FORMAT, all).readBetween(SOUND, input);
    boolean framed = input.length > 5 && input[0] == 0;
    String text = TextOracle.decode(framed ? Arrays.copyOfRange(input, 5, input.length) : input);
    Optional<List<Outcome>> expected =
        objects(framed ? text : text.replaceFirst("^\uFEFF", ""))
            .map(rows -> rows.stream().map(row -> Outcome.expected(row, COLUMNS)).toList());
    // Bytes that are not UTF-8 make a bad value or a broken record; and Jackson's parser of bytes
    // is the stricter one about half a surrogate pair in a name.
    boolean mayBeBroken =
        !UTF_8.newEncoder().canEncode(text) || text.matches("(?is).*\\\\ud[89a-f].*");
    if (actual.isPresent() || !mayBeBroken) {
      Outcome.requireEqual(actual, expected, text);
    }
    Outcome.requireEqual(
        new PlannedReader(FORMAT, all.project(new int[] {0})).read(input).map(List::size),
        actual.map(List::size),
        "one column of " + text);
  }

  private static Optional<List<Node>> objects(String text) throws IOException {
    try (JsonParser json = JACKSON.createParser(text)) {
      if (json.nextToken() == null) {
        return Optional.empty();
      }
      List<Node> rows = new ArrayList<>();
      do {
        Node root = tree(json, text);
        if (root != null && root.elements() != null) {
          rows.addAll(root.elements());
        } else {
          rows.add(root);
        }
      } while (json.nextToken() != null);
      return Optional.of(rows)
          .filter(all -> all.stream().allMatch(row -> row != null && row.fields() != null));
    } catch (JacksonException broken) {
      return Optional.empty();
    }
  }

  private static Node tree(JsonParser json, String text) throws IOException {
    JsonToken first = json.currentToken();
    if (first.isScalarValue()) {
      return first == JsonToken.VALUE_NULL
          ? null
          : new Node(json.getText(), first == JsonToken.VALUE_STRING, null, null);
    }
    int start = (int) json.currentTokenLocation().getCharOffset();
    Map<String, Node> fields = first == JsonToken.START_OBJECT ? new HashMap<>() : null;
    List<Node> elements = fields == null ? new ArrayList<>() : null;
    while (!json.nextToken().isStructEnd()) {
      if (fields == null) {
        elements.add(tree(json, text));
      } else {
        json.nextToken();
        fields.put(json.currentName(), tree(json, text));
      }
    }
    String written = text.substring(start, (int) json.currentLocation().getCharOffset());
    return new Node(written, false, fields, elements);
  }
}
