package io.sluice.core.text;

import java.io.Serializable;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.jspecify.annotations.Nullable;

/**
 * What reading a time needs besides its text.
 *
 * @param zone the session's time zone
 * @param epochOption the option that sets the unit, for errors
 */
@Internal
public record TimeRules(ZoneId zone, @Nullable EpochUnit epochUnit, String epochOption)
    implements Serializable {

  /** The time zone of the session that a factory works for. */
  public static ZoneId sessionZone(ReadableConfig session) {
    String zone = session.get(TableConfigOptions.LOCAL_TIME_ZONE);
    return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
        ? ZoneId.systemDefault()
        : ZoneId.of(zone);
  }
}
