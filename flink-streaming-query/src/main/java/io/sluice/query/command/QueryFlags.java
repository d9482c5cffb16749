package io.sluice.query.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags. Each is kept as text under its long name, which is also its key in a file. */
final class QueryFlags {
  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Offers this cluster's topics, as streams, in the catalog kafka.")
  @Nullable String kafka;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry of that cluster.")
  @Nullable String registry;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties for that cluster, such as a login.")
  @Nullable String kafkaConfig;

  @Option(
      names = "--csv",
      paramLabel = "DIR",
      description = "Offers this folder's files and folders in the catalog files.")
  @Nullable String csv;

  @Option(
      names = "--csv-option",
      paramLabel = "KEY=VALUE",
      description = "An option of that catalog, such as csv.header=false. Repeat it for more.")
  Map<String, String> csvOptions = new LinkedHashMap<>();

  @Option(
      names = {"-e", "--sql"},
      paramLabel = "SQL",
      description = "The query, after any DDL that it needs.")
  @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "The same, from a file.")
  @Nullable String file;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML file with any of these settings. Flags override it.")
  @Nullable Path config;

  @Option(
      names = "--sink",
      paramLabel = "NAME",
      description =
          "console, parquet, orc, text, json, csv or kafka. Default: parquet with --path, kafka with --topic, else console.")
  @Nullable String sink;

  @Option(names = "--path", paramLabel = "DIR", description = "The folder of a file sink.")
  @Nullable String path;

  @Option(names = "--topic", paramLabel = "NAME", description = "The topic of the kafka sink.")
  @Nullable String topic;

  @Option(
      names = "--brokers",
      paramLabel = "HOST:PORT",
      description = "The cluster of the kafka sink. Default: that of --kafka.")
  @Nullable String brokers;

  @Option(
      names = "--output-mode",
      paramLabel = "MODE",
      description = "append (default), update or complete.")
  @Nullable String outputMode;

  @Option(
      names = "--trigger",
      paramLabel = "TYPE",
      description = "microbatch (default), continuous or once.")
  @Nullable String trigger;

  @Option(
      names = "--duration",
      paramLabel = "D",
      description = "The trigger's interval. Default: 1s.")
  @Nullable String duration;

  @Option(
      names = "--watermark",
      paramLabel = "D",
      description = "How far out of order the topics' record timestamps may be.")
  @Nullable String watermark;

  @Option(
      names = "--checkpoint-location",
      paramLabel = "DIR",
      description = "Where the query keeps its progress. Only the console needs none.")
  @Nullable String checkpointLocation;

  QuerySettings settings() throws IOException {
    Map<String, String> values = new LinkedHashMap<>();
    List<OptionSpec> options =
        Objects.requireNonNull(spec).options().stream()
            .filter(option -> option.type() == String.class)
            .toList();
    List<String> names = options.stream().map(QueryFlags::key).toList();
    if (config != null) {
      ConfigFile.read(config).forEach((key, value) -> values.put(known(key, names), value));
    }
    if (sql != null || file != null) {
      values.keySet().removeAll(List.of("sql", "file"));
    }
    for (OptionSpec option : options) {
      String value = option.getValue();
      if (value != null) {
        values.put(key(option), value);
      }
    }
    csvOptions.forEach((key, value) -> values.put(QuerySettings.CSV + key, value));
    return new QuerySettings(values);
  }

  private static String key(OptionSpec option) {
    return option.longestName().substring("--".length());
  }

  /** Takes {@code checkpointLocation}, as Java spells it, for {@code checkpoint-location}. */
  private static String known(String key, List<String> names) {
    if (QuerySettings.PREFIXES.stream().anyMatch(key::startsWith)) {
      return key;
    }
    return names.stream()
        .filter(name -> name.replace("-", "").equalsIgnoreCase(key.replace("-", "")))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Unknown setting '%s'. There are %s, and those that start with %s"
                        .formatted(
                            key,
                            String.join(", ", names),
                            String.join(" or ", QuerySettings.PREFIXES))));
  }
}
