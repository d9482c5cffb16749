package io.sluice.core.catalog;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.YamlParserUtils;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Flink's file catalog store quotes a value such as {@code 7}, {@code true} or {@code *.csv} for
 * YAML as it saves it, and hands it back with the quotes. This takes them off again.
 */
@Internal
public final class StoredOptions {
  private StoredOptions() {}

  /** The context with the options as the user wrote them. */
  public static CatalogFactory.Context repair(CatalogFactory.Context context) {
    Map<String, String> options = new HashMap<>(context.getOptions());
    options.replaceAll((key, value) -> unquote(value));
    return new FactoryUtil.DefaultCatalogContext(
        context.getName(), options, context.getConfiguration(), context.getClassLoader());
  }

  /** Undoes only what the store would have done, so that {@code 'abc'} keeps its quotes. */
  static String unquote(String value) {
    if (value.length() < 2 || "'\"|".indexOf(value.charAt(0)) < 0) {
      return value;
    }
    Object inner;
    try {
      inner = YamlParserUtils.convertToObject(value, Object.class);
    } catch (RuntimeException notYaml) {
      return value;
    }
    // ALTER CATALOG saves what it has read, and so quotes once more.
    return inner instanceof String text && YamlParserUtils.toYAMLString(text).equals(value)
        ? unquote(text)
        : value;
  }
}
