package io.sluice.kafka.format;

import java.time.ZoneId;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;

/** Reads the options of a {@link PlannedFormat}. */
@Internal
public interface PlannedFormatFactory {
  /** The value of the {@code format} option. */
  String identifier();

  /** The options, with keys that lack the format's prefix, such as {@code url}. */
  Set<ConfigOption<?>> options();

  PlannedFormat create(Context context);

  /**
   * @param options this format's options, without their prefix
   * @param prefix what the user wrote in front of them, such as {@code value.json.}, for messages
   * @param key whether the format is that of the records' keys
   */
  record Context(ReadableConfig options, String prefix, boolean key, ZoneId sessionZone) {}
}
