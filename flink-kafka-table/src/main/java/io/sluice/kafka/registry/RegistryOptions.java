package io.sluice.kafka.registry;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The options of a connection to a registry, without the prefix of the format or catalog. */
@Internal
public final class RegistryOptions {
  public static final ConfigOption<String> URL =
      text("url", "The registry's URL, or several with commas between them.")
          .withFallbackKeys("schema-registry.url");

  public static final ConfigOption<Duration> TIMEOUT =
      ConfigOptions.key("timeout")
          .durationType()
          .defaultValue(Duration.ofSeconds(20))
          .withDescription("How long a request is tried, with all its repeats.");

  public static final ConfigOption<Map<String, String>> PROPERTIES =
      ConfigOptions.key("properties")
          .mapType()
          .noDefaultValue()
          .withDescription("Settings by the names that Confluent's client has for them.");

  /** Options that stand for one of the {@link #PROPERTIES}, and win over it. */
  static final Map<ConfigOption<String>, String> SHORTHANDS =
      Map.of(
          text("ssl.keystore.location", "The file with the client's certificate and key."),
          "ssl.keystore.location",
          text("ssl.keystore.password", "The key store's password."),
          "ssl.keystore.password",
          text("ssl.truststore.location", "The file with the certificates to trust."),
          "ssl.truststore.location",
          text("ssl.truststore.password", "The trust store's password."),
          "ssl.truststore.password",
          text("basic-auth.credentials-source", "USER_INFO or URL."),
          RegistrySettings.BASIC_SOURCE,
          text("basic-auth.user-info", "The user and password, with a colon between them."),
          RegistrySettings.USER_INFO,
          text("bearer-auth.credentials-source", "STATIC_TOKEN or OAUTHBEARER."),
          RegistrySettings.BEARER_SOURCE,
          text("bearer-auth.token", "The bearer token."),
          RegistrySettings.TOKEN);

  public static final Set<ConfigOption<?>> ALL =
      Stream.<ConfigOption<?>>concat(
              Stream.of(URL, TIMEOUT, PROPERTIES), SHORTHANDS.keySet().stream())
          .collect(Collectors.toUnmodifiableSet());

  private RegistryOptions() {}

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }
}
