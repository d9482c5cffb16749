package io.sluice.kafka.catalog;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/** Which topics a catalog shows. */
final class TopicFilter implements Predicate<String>, Serializable {
  static final ConfigOption<String> INCLUDE =
      ConfigOptions.key("topics.include")
          .stringType()
          .noDefaultValue()
          .withDescription("The only topics to show: names, globs or regular expressions.");

  static final ConfigOption<String> EXCLUDE =
      ConfigOptions.key("topics.exclude")
          .stringType()
          .noDefaultValue()
          .withDescription("The topics to hide: names, globs or regular expressions.");

  private static final long serialVersionUID = 1L;
  private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");
  private static final Pattern INTERNAL = Pattern.compile("__.*|_schemas|_confluent.*");
  private static final Pattern SEPARATOR = Pattern.compile(";|,(?!\\d*})");

  private final Map<String, String> options = new HashMap<>();
  private final List<Pattern> included;
  private final List<Pattern> excluded;

  private TopicFilter(ReadableConfig given) {
    included = patterns(given, INCLUDE);
    excluded = patterns(given, EXCLUDE);
  }

  static TopicFilter of(ReadableConfig options) {
    return new TopicFilter(options);
  }

  /** The options that it was made from. */
  Map<String, String> options() {
    return options;
  }

  @Override
  public boolean test(String topic) {
    return LEGAL.matcher(topic).matches()
        && !INTERNAL.matcher(topic).matches()
        && (included.isEmpty() || matches(included, topic))
        && !matches(excluded, topic);
  }

  private static boolean matches(List<Pattern> patterns, String topic) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(topic).matches());
  }

  private List<Pattern> patterns(ReadableConfig given, ConfigOption<String> option) {
    given.getOptional(option).ifPresent(list -> options.put(option.key(), list));
    try {
      return Arrays.stream(SEPARATOR.split(given.getOptional(option).orElse("")))
          .map(String::strip)
          .filter(entry -> !entry.isEmpty())
          .map(TopicFilter::pattern)
          .toList();
    } catch (PatternSyntaxException e) {
      throw new ValidationException(
          "Option '%s' has '%s', which is no name, glob or regular expression."
              .formatted(option.key(), e.getPattern()),
          e);
    }
  }

  /** In a name or glob, a dot is only a dot. */
  private static Pattern pattern(String entry) {
    boolean glob = entry.matches("[\\w.*?-]+") && !entry.contains(".*");
    return Pattern.compile(
        glob ? entry.replace(".", "\\.").replace("*", ".*").replace('?', '.') : entry);
  }
}
