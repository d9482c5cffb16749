package io.sluice.kafka.registry;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Where a registry is, and how to log in there.
 *
 * @param urls without credentials and without a last slash
 * @param properties by the names of Confluent's client, without {@code schema.registry.} in front
 * @param prefix what stands in front of the options, for messages
 */
@Internal
public record RegistrySettings(
    List<String> urls, Map<String, String> properties, Duration timeout, String prefix)
    implements Serializable {

  static final String BASIC_SOURCE = "basic.auth.credentials.source";
  static final String USER_INFO = "basic.auth.user.info";
  static final String BEARER_SOURCE = "bearer.auth.credentials.source";
  static final String TOKEN = "bearer.auth.token";
  static final String ISSUER = "bearer.auth.issuer.endpoint.url";

  public static RegistrySettings of(ReadableConfig options, String prefix) {
    Map<String, String> properties = new HashMap<>();
    options
        .getOptional(RegistryOptions.PROPERTIES)
        .orElse(Map.of())
        .forEach(
            (key, value) -> properties.put(key.replaceFirst("^schema\\.registry\\.", ""), value));
    RegistryOptions.SHORTHANDS.forEach(
        (option, property) ->
            options.getOptional(option).ifPresent(v -> properties.put(property, v)));
    String option = prefix + RegistryOptions.URL.key();
    String given =
        options
            .getOptional(RegistryOptions.URL)
            .orElseThrow(() -> new ValidationException("Option '" + option + "' is required."));
    List<URI> urls = Arrays.stream(given.split(",", -1)).map(url -> parse(url, option)).toList();
    urls.stream()
        .filter(url -> url.getUserInfo() != null)
        .findFirst()
        .ifPresent(url -> properties.putIfAbsent(USER_INFO, url.getUserInfo()));
    RegistrySettings settings =
        new RegistrySettings(
            urls.stream().map(RegistrySettings::withoutSecret).toList(),
            Map.copyOf(properties),
            options.get(RegistryOptions.TIMEOUT),
            prefix);
    settings.checkLogin();
    return settings;
  }

  public Optional<String> property(String name) {
    return Optional.ofNullable(properties.get(name));
  }

  /** The credentials of basic authentication, which may have stood in the URL. */
  public Optional<String> userInfo() {
    return property(USER_INFO);
  }

  /** With the values that Kafka's config providers give. Call it where the client runs. */
  RegistrySettings resolved() {
    Map<String, String> values =
        new AbstractConfig(new ConfigDef(), properties, false).originalsStrings();
    return new RegistrySettings(urls, values, timeout, prefix);
  }

  boolean usesOAuth() {
    return property(BEARER_SOURCE).filter("OAUTHBEARER"::equalsIgnoreCase).isPresent();
  }

  private void checkLogin() {
    checkSource(BASIC_SOURCE, "basic-auth.credentials-source", "USER_INFO", "URL");
    checkSource(BEARER_SOURCE, "bearer-auth.credentials-source", "STATIC_TOKEN", "OAUTHBEARER");
    if (userInfo().isPresent() && (usesOAuth() || property(TOKEN).isPresent())) {
      throw new ValidationException(
          "Set either '%1$sbasic-auth.*' or '%1$sbearer-auth.*', not both.".formatted(prefix));
    }
    if (usesOAuth()) {
      parse(property(ISSUER).orElse(""), prefix + "properties." + ISSUER);
    }
  }

  private void checkSource(String property, String option, String... known) {
    String source = property(property).orElse(known[0]);
    if (!List.of(known).contains(source.toUpperCase(Locale.ROOT))) {
      throw new ValidationException(
          "Option '%s%s' must be %s.".formatted(prefix, option, String.join(" or ", known)));
    }
  }

  private static URI parse(String text, String option) {
    // No message quotes the text, which may hold a password.
    ValidationException refusal =
        new ValidationException(
            "Option '%s' must be a URL such as http://localhost:8081, with no '_' in its host name."
                .formatted(option));
    try {
      URI url = new URI(text.strip());
      if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
        throw refusal;
      }
      return url;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }

  private static String withoutSecret(URI url) {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return url.getScheme() + "://" + url.getHost() + port + url.getRawPath().replaceAll("/+$", "");
  }

  @Override
  public String toString() {
    return "The schema registry at " + String.join(", ", urls);
  }
}
