package io.sluice.core.scan;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/** What a scan does with a bad value or a broken record: the option {@code scan.on-error}. */
@PublicEvolving
public enum OnError {
  FAIL,
  NULL,
  SKIP,
  DEAD_LETTER;

  public static final ConfigOption<OnError> OPTION =
      ConfigOptions.key("scan.on-error")
          .enumType(OnError.class)
          .defaultValue(FAIL)
          .withDescription("What to do with a bad record: fail, null, skip or dead-letter.");

  /**
   * The mode that a table's options ask for.
   *
   * @param ignoreParseErrors Flink's own option of that name, which means {@link #NULL}
   * @param deadLetters the option that says where dead letters go
   */
  public static OnError of(
      ReadableConfig options, boolean ignoreParseErrors, ConfigOption<String> deadLetters) {
    OnError mode = options.getOptional(OPTION).orElse(ignoreParseErrors ? NULL : FAIL);
    if (mode == DEAD_LETTER && options.getOptional(deadLetters).isEmpty()) {
      throw new ValidationException(
          "'%s' = '%s' needs the option '%s'.".formatted(OPTION.key(), mode, deadLetters.key()));
    }
    return mode;
  }

  /** Whether unread columns are checked too, so that the rows do not depend on the query. */
  public boolean checksEveryColumn() {
    return this == SKIP || this == DEAD_LETTER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
