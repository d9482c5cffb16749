package io.sluice.core.infer;

import io.sluice.core.row.Target;
import io.sluice.core.text.TimeText;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/** Widens from DATE to TIMESTAMP. Times of day, local times and instants do not mix. */
final class SeenTimes {
  private static final int DATE_LENGTH = "2024-03-15".length();
  private static final int TIME_LENGTH = "10:00:00".length();

  private final TimeText time = new TimeText();
  private boolean dates;
  private boolean locals;
  private boolean instants;
  private boolean timesOfDay;
  private int digits;

  /** False if the text is no time, or none that a time column would keep whole. */
  boolean add(byte[] text, int from, int to) {
    int fraction = fractionDigits(text, from, to);
    digits = Math.max(digits, fraction);
    if (time.scanTimestamp(text, from, to)) {
      dates |= to - from == DATE_LENGTH;
      locals |= to - from > DATE_LENGTH && !time.hasOffset();
      instants |= time.hasOffset();
      return fraction <= 9 && (!time.hasOffset() || Target.fitsCalendar(time.epochMilli()));
    }
    // Without its seconds, 12:30 could as well be a duration or a score.
    timesOfDay = true;
    return to - from >= TIME_LENGTH
        && time.scanTime(text, from, to)
        && !time.hasOffset()
        && fraction <= 3;
  }

  DataType type() {
    int precision = digits <= 3 ? 3 : digits <= 6 ? 6 : 9;
    if (timesOfDay) {
      return dates || locals || instants ? DataTypes.STRING() : DataTypes.TIME(digits == 0 ? 0 : 3);
    } else if (instants) {
      return dates || locals ? DataTypes.STRING() : DataTypes.TIMESTAMP_LTZ(precision);
    }
    return locals ? DataTypes.TIMESTAMP(precision) : DataTypes.DATE();
  }

  private static int fractionDigits(byte[] text, int from, int to) {
    int mark = from;
    while (mark < to && text[mark] != '.' && text[mark] != ',') {
      mark++;
    }
    int end = mark + 1;
    while (end < to && text[end] >= '0' && text[end] <= '9') {
      end++;
    }
    return end - mark - 1;
  }
}
