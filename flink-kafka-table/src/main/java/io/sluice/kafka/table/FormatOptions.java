package io.sluice.kafka.table;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FORMAT;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.VALUE_FORMAT;

import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.json.JsonFormatFactory;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The format that a table names for its keys or values, with that format's options.
 *
 * @param option {@code format}, {@code value.format} or {@code key.format}
 * @param given all the table's options
 */
@Internal
public record FormatOptions(ConfigOption<String> option, String name, Map<String, String> given) {
  private static final Map<String, PlannedFormatFactory> PLANNED =
      Stream.concat(
              Stream.of(new JsonFormatFactory()),
              ServiceLoader.load(PlannedFormatFactory.class, FormatOptions.class.getClassLoader())
                  .stream()
                  .map(ServiceLoader.Provider::get))
          .collect(Collectors.toMap(PlannedFormatFactory::identifier, factory -> factory));

  public static FormatOptions ofValue(Map<String, String> options) {
    Optional<FormatOptions> plain = of(FactoryUtil.FORMAT, options);
    Optional<FormatOptions> prefixed = of(VALUE_FORMAT, options);
    if (plain.isPresent() == prefixed.isPresent()) {
      throw new ValidationException("Set one of the options 'format' and 'value.format'.");
    }
    return plain.orElseGet(prefixed::orElseThrow);
  }

  public static Optional<FormatOptions> ofKey(Map<String, String> options) {
    return of(KEY_FORMAT, options);
  }

  private static Optional<FormatOptions> of(ConfigOption<String> option, Map<String, String> all) {
    return Optional.ofNullable(all.get(option.key())).map(n -> new FormatOptions(option, n, all));
  }

  /** What stands in front of this format's options, such as {@code value.json.}. */
  public String prefix() {
    return FactoryUtil.getFormatPrefix(option, name);
  }

  /** The prefixes of the options that {@link #planned} checks itself. */
  public List<String> plannedPrefixes() {
    if (!PLANNED.containsKey(name)) {
      return List.of();
    }
    return isKey() ? List.of(prefix()) : List.of(name + ".", "value." + name + ".");
  }

  /** Sluice's own format of this name, or nothing if it is left to Flink's format discovery. */
  public Optional<PlannedFormat> planned(ZoneId sessionZone) {
    PlannedFormatFactory factory = PLANNED.get(name);
    if (factory == null) {
      return Optional.empty();
    }
    for (String prefix : plannedPrefixes()) {
      for (String key : withPrefix(prefix).keySet()) {
        if (factory.options().stream().noneMatch(known -> answersTo(known, key))) {
          throw new ValidationException(
              "Unsupported option '%s%s'. The %s format has these: %s."
                  .formatted(prefix, key, name, describe(factory)));
        }
      }
    }
    return Optional.of(
        factory.create(new PlannedFormatFactory.Context(own(), prefix(), isKey(), sessionZone)));
  }

  public boolean ignoresParseErrors() {
    return own().get(JsonFormatFactory.IGNORE_PARSE_ERRORS);
  }

  private boolean isKey() {
    return option.equals(KEY_FORMAT);
  }

  private Configuration own() {
    Map<String, String> own = new HashMap<>();
    plannedPrefixes().forEach(prefix -> own.putAll(withPrefix(prefix)));
    return Configuration.fromMap(own);
  }

  private Map<String, String> withPrefix(String prefix) {
    return given.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .collect(Collectors.toMap(key -> key.substring(prefix.length()), given::get));
  }

  private static boolean answersTo(ConfigOption<?> option, String key) {
    List<String> names = new ArrayList<>(List.of(option.key()));
    option.fallbackKeys().forEach(fallback -> names.add(fallback.getKey()));
    return names.contains(key)
        || (ConfigurationUtils.canBePrefixMap(option)
            && names.stream().anyMatch(name -> key.startsWith(name + ".")));
  }

  private static String describe(PlannedFormatFactory factory) {
    return factory.options().stream()
        .map(ConfigOption::key)
        .sorted()
        .collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return name;
  }
}
