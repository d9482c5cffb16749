package io.sluice.kafka.json;

import io.sluice.core.text.EpochUnit;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/** Reads the options of the {@code json} format: Flink's own, and two for times. */
@Internal
public final class JsonFormatFactory implements PlannedFormatFactory {
  public static final ConfigOption<Boolean> IGNORE_PARSE_ERRORS = flag("ignore-parse-errors");

  public static final ConfigOption<Map<String, String>> TIME_EXAMPLES =
      ConfigOptions.key("encode.time-example").mapType().defaultValue(Map.of());

  private static final ConfigOption<Boolean> FAIL_ON_MISSING_FIELD = flag("fail-on-missing-field");
  private static final ConfigOption<Boolean> IGNORE_NULL_FIELDS = flag("encode.ignore-null-fields");
  private static final ConfigOption<JsonFormat.NullKeyMode> NULL_KEY_MODE =
      ConfigOptions.key("map-null-key.mode")
          .enumType(JsonFormat.NullKeyMode.class)
          .defaultValue(JsonFormat.NullKeyMode.FAIL);
  private static final ConfigOption<String> NULL_KEY_LITERAL =
      ConfigOptions.key("map-null-key.literal").stringType().defaultValue("null");
  private static final ConfigOption<JsonFormat.TimeStandard> TIME_STANDARD =
      ConfigOptions.key("timestamp-format.standard")
          .enumType(JsonFormat.TimeStandard.class)
          .defaultValue(JsonFormat.TimeStandard.SQL);
  private static final ConfigOption<EpochUnit> EPOCH_UNIT =
      ConfigOptions.key("epoch-unit").enumType(EpochUnit.class).noDefaultValue();

  @Override
  public String identifier() {
    return "json";
  }

  @Override
  public Set<ConfigOption<?>> options() {
    return Set.of(
        IGNORE_PARSE_ERRORS,
        FAIL_ON_MISSING_FIELD,
        IGNORE_NULL_FIELDS,
        NULL_KEY_MODE,
        NULL_KEY_LITERAL,
        TIME_STANDARD,
        TIME_EXAMPLES,
        EPOCH_UNIT,
        // Decimals are always plain and there is one parser, so these two change nothing.
        flag("encode.decimal-as-plain-number"),
        flag("decode.json-parser.enabled"));
  }

  @Override
  public PlannedFormat create(Context context) {
    ReadableConfig options = context.options();
    TimeRules timeRules =
        new TimeRules(
            context.sessionZone(), options.get(EPOCH_UNIT), context.prefix() + EPOCH_UNIT.key());
    return new JsonFormat(
        new JsonFormat.Reading(timeRules, options.get(FAIL_ON_MISSING_FIELD), context.prefix()),
        new JsonFormat.Writing(
            options.get(TIME_STANDARD) == JsonFormat.TimeStandard.SQL
                ? TimeSpelling.SQL
                : TimeSpelling.ISO_8601,
            // A catalog gives the examples, and the user's own choice wins.
            options.getOptional(TIME_STANDARD).isPresent() ? Map.of() : timesByColumn(context),
            options.get(IGNORE_NULL_FIELDS),
            options.get(NULL_KEY_MODE),
            options.get(NULL_KEY_LITERAL),
            context.prefix()));
  }

  private static Map<String, TimeSpelling> timesByColumn(Context context) {
    Map<String, TimeSpelling> spellings = new HashMap<>();
    for (Map.Entry<String, String> example : context.options().get(TIME_EXAMPLES).entrySet()) {
      Optional<TimeSpelling> spelling = TimeSpelling.of(example.getValue());
      if (spelling.isEmpty()) {
        throw new ValidationException(
            "Option '%s%s.%s' must be a time such as 2000-01-01T00:00:00.000Z."
                .formatted(context.prefix(), TIME_EXAMPLES.key(), example.getKey()));
      }
      spellings.put(example.getKey(), spelling.get());
    }
    return spellings;
  }

  private static ConfigOption<Boolean> flag(String key) {
    return ConfigOptions.key(key).booleanType().defaultValue(false);
  }
}
