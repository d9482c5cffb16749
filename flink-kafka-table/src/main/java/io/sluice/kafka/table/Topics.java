package io.sluice.kafka.table;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TOPIC;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TOPIC_PATTERN;

import io.sluice.kafka.client.Cluster;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * The topics of a table.
 *
 * @param names empty if there is a pattern
 */
@Internal
public record Topics(List<String> names, @Nullable String pattern) implements Serializable {

  public static Topics of(ReadableConfig options) {
    List<String> names = options.getOptional(TOPIC).orElse(List.of()).stream().distinct().toList();
    String pattern = options.get(TOPIC_PATTERN);
    if (names.isEmpty() == (pattern == null)) {
      throw new ValidationException("Set one of the options 'topic' and 'topic-pattern'.");
    }
    try {
      Pattern.compile(pattern == null ? "" : pattern);
    } catch (PatternSyntaxException e) {
      throw new ValidationException("Option 'topic-pattern' is not a regular expression.", e);
    }
    return new Topics(names, pattern);
  }

  public Optional<String> single() {
    return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  public Predicate<String> matcher() {
    return pattern == null ? names::contains : Pattern.compile(pattern).asMatchPredicate();
  }

  /** The partitions that there are now. A topic that is named must exist. */
  public Set<TopicPartition> partitions(Cluster cluster) {
    List<String> topics =
        pattern == null ? names : cluster.topicNames().stream().filter(matcher()).toList();
    Map<String, List<TopicPartition>> found = cluster.partitions(topics);
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw new UnknownTopicOrPartitionException("Topic '%s' does not exist.".formatted(name));
      }
    }
    return found.values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  @Override
  public String toString() {
    return pattern == null ? String.join(";", names) : pattern;
  }
}
