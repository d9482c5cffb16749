package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.KafkaCatalogFactory.PASSWORD;
import static io.sluice.kafka.catalog.KafkaCatalogFactory.REGISTRY_PREFIX;
import static io.sluice.kafka.catalog.KafkaCatalogFactory.USER;
import static io.sluice.kafka.client.ClientSettings.PREFIX;

import io.sluice.kafka.avro.ConfluentAvroFormatFactory;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.registry.RegistryOptions;
import io.sluice.kafka.registry.RegistrySettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * How a catalog reaches its brokers and registry. It keeps apart what a table's options may show
 * and the secrets, which it adds only to a table that still points where the catalog does.
 */
final class Connection {
  static final String AVRO_PREFIX = ConfluentAvroFormatFactory.IDENTIFIER + ".";

  /** Somebody is waiting at a prompt, so the catalog gives up sooner than a job does. */
  static final Duration TIMEOUT = Duration.ofSeconds(8);

  private static final String JAAS = "sasl.jaas.config";
  private static final Map<String, ConfigDef.ConfigKey> KAFKA_KEYS = kafkaKeys();
  private static final Pattern HARMLESS =
      Pattern.compile("config\\.providers(\\..*\\.class)?|.*\\.(location|type|source)");

  /** The options that decide who gets to see the credentials. */
  private static final Pattern BROKER_ROUTE =
      Pattern.compile(
          "properties\\.((bootstrap|security|sasl|ssl|config)\\..*|.*(class|classes|reporters|serializer|strategy))");

  private static final Pattern REGISTRY_ROUTE =
      Pattern.compile(
          ".*avro-confluent\\.(?!(schema|schema-id|subject|auto-register|epoch-unit|timeout)$).*");

  private final Part brokers = new Part(BROKER_ROUTE);
  private final Part registryOptions = new Part(REGISTRY_ROUTE);
  private final @Nullable RegistrySettings registry;

  Connection(Configuration options) {
    Map<String, String> properties = withPrefix(options, PREFIX);
    properties.forEach(
        (key, value) -> brokers.add(PREFIX + key, value, isSecret(key, value, properties)));
    logIn(options, properties);
    Configuration given = Configuration.fromMap(withPrefix(options, REGISTRY_PREFIX));
    if (given.keySet().isEmpty()) {
      registry = null;
      return;
    }
    given
        .getOptional(RegistryOptions.TIMEOUT)
        .ifPresentOrElse(
            timeout ->
                registryOptions.add(AVRO_PREFIX + "timeout", timeout.toMillis() + " ms", false),
            () -> given.set(RegistryOptions.TIMEOUT, TIMEOUT));
    RegistrySettings settings = RegistrySettings.of(given, REGISTRY_PREFIX);
    registryOptions.add(AVRO_PREFIX + "url", String.join(",", settings.urls()), false);
    settings
        .properties()
        .forEach(
            (key, value) ->
                registryOptions.add(
                    AVRO_PREFIX + PREFIX + key,
                    value,
                    isSecret(key, value, settings.properties())));
    registry = settings;
  }

  /** For the catalog's own requests. */
  ClientSettings client() {
    Map<String, String> all = new HashMap<>(brokers.shown);
    all.putAll(brokers.hidden);
    return impatient(ClientSettings.of(all));
  }

  static ClientSettings impatient(ClientSettings client) {
    String millis = Long.toString(TIMEOUT.toMillis());
    String whole =
        client
            .get("default.api.timeout.ms")
            .or(() -> client.get("request.timeout.ms"))
            .orElse(millis);
    return client.withDefaults(
        Map.of("default.api.timeout.ms", whole, "request.timeout.ms", whole));
  }

  Optional<RegistrySettings> registry() {
    return Optional.ofNullable(registry);
  }

  Map<String, String> brokerOptions() {
    return Map.copyOf(brokers.shown);
  }

  Map<String, String> registryOptions() {
    return Map.copyOf(registryOptions.shown);
  }

  /**
   * The secrets that a table may use. A hint, or a plan, can have changed its options.
   *
   * @param overrides options that Flink may put in place of the table's
   */
  Map<String, String> secretsFor(Map<String, String> table, Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(table);
    merged.putAll(overrides);
    Map<String, String> secrets = new HashMap<>();
    Stream.of(brokers, registryOptions)
        .filter(part -> part.isRouteOf(table) && part.isRouteOf(merged))
        .forEach(part -> secrets.putAll(part.hidden));
    return secrets;
  }

  private void logIn(Configuration options, Map<String, String> properties) {
    String user = options.get(USER);
    String password = options.get(PASSWORD);
    if (user == null && password == null) {
      return;
    }
    String mechanism = properties.getOrDefault("sasl.mechanism", "PLAIN");
    if (user == null || password == null || properties.containsKey(JAAS)) {
      throw new ValidationException(
          "Set 'user' and 'password' together, and not beside 'properties.sasl.jaas.config'.");
    } else if (!mechanism.equals("PLAIN") && !mechanism.startsWith("SCRAM-")) {
      throw new ValidationException(
          "'user' and 'password' serve the mechanisms PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512.");
    }
    boolean tls =
        Optional.ofNullable(properties.get("security.protocol"))
            .map(protocol -> protocol.toUpperCase(Locale.ROOT).endsWith("SSL"))
            .orElse(properties.keySet().stream().anyMatch(key -> key.startsWith("ssl.")));
    brokers.add(PREFIX + "security.protocol", tls ? "SASL_SSL" : "SASL_PLAINTEXT", false);
    brokers.add(PREFIX + "sasl.mechanism", mechanism, false);
    Class<?> module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
    brokers.add(
        PREFIX + JAAS,
        "%s required username=%s password=%s;"
            .formatted(module.getName(), quote(user), quote(password)),
        !isReference(password, properties));
  }

  private static String quote(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }

  /** A property that Kafka does not know, such as a plug-in's, counts as a secret. */
  private static boolean isSecret(String key, String value, Map<String, String> properties) {
    ConfigDef.ConfigKey known = KAFKA_KEYS.get(key);
    boolean harmless =
        known == null ? HARMLESS.matcher(key).matches() : known.type != ConfigDef.Type.PASSWORD;
    return !harmless && !isReference(value, properties);
  }

  /** Whether the value only says where one of Kafka's config providers finds the secret. */
  private static boolean isReference(String value, Map<String, String> properties) {
    return Arrays.stream(properties.getOrDefault("config.providers", "").split(","))
        .anyMatch(
            name ->
                !name.isBlank()
                    && value.matches("\\$\\{" + Pattern.quote(name.strip()) + ":[^}]*}"));
  }

  private static Map<String, String> withPrefix(Configuration options, String prefix) {
    return options.toMap().entrySet().stream()
        .filter(option -> option.getKey().startsWith(prefix))
        .collect(Collectors.toMap(e -> e.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  private static Map<String, ConfigDef.ConfigKey> kafkaKeys() {
    Map<String, ConfigDef.ConfigKey> keys = new HashMap<>(ConsumerConfig.configDef().configKeys());
    keys.putAll(ProducerConfig.configDef().configKeys());
    return keys;
  }

  /** The table options for one kind of server. */
  private static final class Part {
    private final Predicate<String> isRoute;
    private final Map<String, String> shown = new HashMap<>();
    private final Map<String, String> hidden = new HashMap<>();

    Part(Pattern route) {
      isRoute = route.asMatchPredicate();
    }

    void add(String key, String value, boolean secret) {
      (secret ? hidden : shown).put(key, value);
    }

    boolean isRouteOf(Map<String, String> table) {
      return Stream.concat(shown.keySet().stream(), table.keySet().stream())
          .filter(isRoute)
          .allMatch(key -> Objects.equals(shown.get(key), table.get(key)));
    }
  }
}
