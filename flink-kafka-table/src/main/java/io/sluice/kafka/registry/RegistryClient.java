package io.sluice.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.core.row.Target;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.flink.annotation.Internal;

/**
 * A short conversation with a schema registry: open it, ask, and close it, which ends its threads.
 * Schemas never change, so callers keep what they have learnt. An {@link IOException} is a fault of
 * the registry or of the way to it, never of a record.
 */
@Internal
public final class RegistryClient implements AutoCloseable {
  static final int MAX_REFERENCES = 500;

  private final RegistrySettings settings;
  private final Requests requests;

  public RegistryClient(RegistrySettings settings) throws IOException {
    this.settings = settings;
    requests = new Requests(settings);
  }

  public Optional<RegisteredSchema> byId(int id) throws IOException {
    Optional<JsonNode> entry = requests.call("/schemas/ids/" + id, null);
    return entry.isEmpty() ? Optional.empty() : Optional.of(resolve(id, entry.get()));
  }

  public Optional<RegisteredSchema> latest(String subject) throws IOException {
    Optional<JsonNode> entry = requests.call(path(subject) + "/versions/latest", null);
    return entry.isEmpty() ? Optional.empty() : Optional.of(resolve(id(entry.get()), entry.get()));
  }

  /** The id of a schema that the subject has already. */
  public Optional<Integer> find(String subject, Schema schema) throws IOException {
    Optional<JsonNode> entry = requests.call(path(subject), Map.of("schema", schema.toString()));
    return entry.isEmpty() ? Optional.empty() : Optional.of(id(entry.get()));
  }

  /** Adds the schema to the subject, unless it is there, and returns its id. */
  public int register(String subject, Schema schema) throws IOException {
    return id(
        requests
            .call(path(subject) + "/versions", Map.of("schema", schema.toString()))
            .orElseThrow(() -> fault("it would not register a schema under '" + subject + "'")));
  }

  @Override
  public void close() {
    requests.close();
  }

  private RegisteredSchema resolve(int id, JsonNode entry) throws IOException {
    String type = entry.path("schemaType").asText("AVRO");
    if (!type.equals("AVRO")) {
      return new RegisteredSchema.Other("a " + type + " schema");
    }
    List<String> texts = new ArrayList<>();
    collect(entry, texts, new HashSet<>());
    try {
      Schema.Parser parser = SchemaText.parser();
      texts.subList(0, texts.size() - 1).forEach(parser::parse);
      return new RegisteredSchema.Avro(id, parser.parse(texts.get(texts.size() - 1)), size(texts));
    } catch (RuntimeException e) {
      return new RegisteredSchema.Other(
          "not a valid Avro schema (" + Target.shorten(String.valueOf(e.getMessage())) + ")");
    }
  }

  /** Adds a schema's text, after those of the schemas that it refers to. */
  private void collect(JsonNode entry, List<String> texts, Set<String> names) throws IOException {
    if (!entry.path("schema").isTextual()) {
      throw fault("its reply has no schema");
    }
    for (JsonNode reference : entry.path("references")) {
      if (!names.add(reference.path("name").asText())) {
        continue;
      }
      if (names.size() > MAX_REFERENCES) {
        throw fault("a schema refers to more than " + MAX_REFERENCES + " others");
      }
      String path =
          path(reference.path("subject").asText())
              + "/versions/"
              + reference.path("version").asInt();
      // A version that was deleted softly still serves the schemas that refer to it.
      JsonNode referred =
          requests
              .call(path + "?deleted=true", null)
              .orElseThrow(() -> fault("a schema refers to " + path + ", which it lacks"));
      collect(referred, texts, names);
    }
    String text = entry.path("schema").textValue();
    if (!texts.contains(text)) {
      texts.add(text);
    }
    if (size(texts) > Http.MAX_REPLY_BYTES) {
      throw fault("a schema and its references exceed " + (Http.MAX_REPLY_BYTES >> 20) + " MiB");
    }
  }

  private static int size(List<String> texts) {
    return texts.stream().mapToInt(String::length).sum();
  }

  private int id(JsonNode entry) throws IOException {
    if (!entry.path("id").isInt()) {
      throw fault("its reply has no id");
    }
    return entry.path("id").intValue();
  }

  private static String path(String subject) {
    String segment = URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    return "/subjects/" + (segment.matches("\\.\\.?") ? segment.replace(".", "%2E") : segment);
  }

  private IOException fault(String what) {
    return new IOException(settings + " cannot be used: " + what + ".");
  }
}
