package io.sluice.kafka.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TextPrinter;
import io.sluice.core.text.TimeText;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Readers of dates and times, each in its writer's unit. */
final class TimeReaders {
  private static final String OUT_OF_RANGE = "it is outside the years 0000 to 9999";

  private TimeReaders() {}

  static ValueReader date(Target target, TextParser parser) {
    byte[] printed = new byte[TextPrinter.ROOM];
    boolean direct = target.type().is(LogicalTypeRoot.DATE);
    return in -> {
      int day = in.readInt();
      if (!direct) {
        parser.parse(printed, 0, TextPrinter.date(printed, 0, day));
      } else if (Target.fitsCalendar(day * TimeText.MILLIS_PER_DAY)) {
        target.setDate(day);
      } else {
        target.reject(printed, 0, TextPrinter.date(printed, 0, day), OUT_OF_RANGE);
      }
    };
  }

  static ValueReader time(boolean isInt, Target target, TextParser parser) {
    long perMilli = isInt ? 1 : 1000;
    boolean direct = target.type().is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE);
    return in -> {
      long value = in.readWhole(isInt);
      if (value < 0 || value >= TimeText.MILLIS_PER_DAY * perMilli) {
        target.reject(Long.toString(value), "it is not within a day");
      } else if (direct) {
        target.setTime((int) (value / perMilli));
      } else {
        LocalTime time = LocalTime.ofNanoOfDay(value * (1_000_000 / perMilli));
        byte[] text = DateTimeFormatter.ISO_LOCAL_TIME.format(time).getBytes(UTF_8);
        parser.parse(text, 0, text.length);
      }
    };
  }

  static ValueReader timestamp(boolean isInt, Meaning meaning, Target target, TextParser parser) {
    int digits = meaning.digits();
    boolean instant = meaning.kind() == Meaning.Kind.INSTANT;
    // A TIMESTAMP column takes an instant unshifted. A local time needs the session's zone to
    // become an instant, which the parser has.
    boolean direct =
        target.type().is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
            || (instant && target.type().is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE));
    boolean text = target.type().is(LogicalTypeFamily.CHARACTER_STRING);
    byte[] printed = new byte[TextPrinter.ROOM];
    return in -> {
      long value = in.readWhole(isInt);
      long milli = value;
      int nano = 0;
      if (digits == 0) {
        milli = value > -1L << 50 && value < 1L << 50 ? value * 1000 : Long.MAX_VALUE;
      } else if (digits == 6) {
        milli = Math.floorDiv(value, 1000);
        nano = Math.floorMod(value, 1000) * 1000;
      } else if (digits == 9) {
        milli = Math.floorDiv(value, 1_000_000);
        nano = Math.floorMod(value, 1_000_000);
      }
      if (!direct) {
        TimestampData time = TimestampData.fromEpochMillis(milli, nano);
        parser.parse(printed, 0, TextPrinter.timestamp(printed, 0, time, ' ', instant && text));
      } else if (!target.setTimestamp(milli, nano)) {
        target.reject(Long.toString(value), OUT_OF_RANGE);
      }
    };
  }
}
