package io.sluice.kafka.client;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** A table's or catalog's {@code properties.*} options, which may hold secrets. */
@Internal
public record ClientSettings(Map<String, String> values) implements Serializable {
  public static final String PREFIX = "properties.";

  private static final String PROVIDERS = "config.providers";

  public ClientSettings {
    values = Map.copyOf(values);
  }

  /** Takes the options that begin with {@code properties.}, and passes over the others. */
  public static ClientSettings of(Map<String, String> options) {
    Map<String, String> values = new HashMap<>();
    options.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            String property = key.substring(PREFIX.length());
            values.put(property, Relocation.translate(property, value));
          }
        });
    return new ClientSettings(values);
  }

  public Optional<String> get(String property) {
    return Optional.ofNullable(values.get(property));
  }

  public String bootstrapServers() {
    return values.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  /** With these properties where the user has not set them. */
  public ClientSettings withDefaults(Map<String, String> defaults) {
    return new ClientSettings(defaults).with(values);
  }

  public ClientSettings with(Map<String, String> overrides) {
    Map<String, String> all = new HashMap<>(values);
    all.putAll(overrides);
    return new ClientSettings(all);
  }

  /**
   * The properties for a client. Call this where the client runs: it asks Kafka's config providers,
   * whose secrets must not travel in the job and may name classes too.
   */
  public Properties toProperties() {
    Properties properties = new Properties();
    new AbstractConfig(new ConfigDef(), values, false)
        .originalsStrings()
        .forEach(
            (property, value) -> {
              if (!property.startsWith(PROVIDERS)) {
                properties.setProperty(property, Relocation.translate(property, value));
              }
            });
    SaslClients.installFor(properties.getProperty(SaslConfigs.SASL_MECHANISM));
    checkLogin(properties.getProperty(SaslConfigs.SASL_JAAS_CONFIG));
    return properties;
  }

  /** Kafka's own complaint about a malformed line quotes it, and with it perhaps the password. */
  private static void checkLogin(@Nullable String jaas) {
    try {
      if (jaas != null) {
        JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
      }
    } catch (IllegalArgumentException | KafkaException withSecret) {
      throw new ValidationException(
          "Option 'properties.sasl.jaas.config' is not a JAAS line that Kafka accepts. It has the"
              + " form: <login module> required username=\"...\" password=\"...\";");
    }
  }

  @Override
  public String toString() {
    return "Kafka at " + bootstrapServers();
  }
}
