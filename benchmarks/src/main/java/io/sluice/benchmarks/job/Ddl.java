package io.sluice.benchmarks.job;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;

/** A table's definition. */
public record Ddl(String columns, Map<String, String> options) {
  /** The one column of a table whose records are not decoded. */
  static final String BYTES = "content BYTES";

  public Ddl with(String key, String value) {
    return with(Map.of(key, value));
  }

  public Ddl with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(options);
    all.putAll(more);
    return new Ddl(columns, all);
  }

  public Ddl without(String key) {
    Map<String, String> rest = new HashMap<>(options);
    rest.remove(key);
    return new Ddl(columns, rest);
  }

  public Ddl withColumns(String others) {
    return new Ddl(others, options);
  }

  public String create(String name) {
    return "CREATE TABLE " + name + " (" + columns + ") " + withClause(options);
  }

  public static String withClause(Map<String, String> options) {
    return options.entrySet().stream()
        .map(
            option ->
                "'%s' = '%s'".formatted(option.getKey(), option.getValue().replace("'", "''")))
        .collect(joining(", ", "WITH (", ")"));
  }
}
