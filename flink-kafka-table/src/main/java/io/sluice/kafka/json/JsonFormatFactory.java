package io.sluice.kafka.json;

import io.sluice.core.text.EpochUnit;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/** Reads the options of the {@code json} format: Flink's own, and {@code epoch-unit}. */
@Internal
public final class JsonFormatFactory implements PlannedFormatFactory {
  public static final ConfigOption<Boolean> IGNORE_PARSE_ERRORS = flag("ignore-parse-errors");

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
        new JsonFormat.Reading(timeRules, options.get(FAIL_ON_MISSING_FIELD)),
        new JsonFormat.Writing(
            options.get(TIME_STANDARD),
            options.get(IGNORE_NULL_FIELDS),
            options.get(NULL_KEY_MODE),
            options.get(NULL_KEY_LITERAL)));
  }

  private static ConfigOption<Boolean> flag(String key) {
    return ConfigOptions.key(key).booleanType().defaultValue(false);
  }
}
