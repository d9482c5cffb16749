package io.sluice.query.dropped;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;

/** Tells the user what one job leaves out, and says nothing if that is nothing. */
@Internal
public final class DroppedNotices {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(3);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final Consumer<String> user;
  private Dropped told = new Dropped(0, 0);
  private Duration pause = FIRST_PAUSE;
  private Instant due;

  public DroppedNotices(Consumer<String> user, Instant start) {
    this.user = user;
    due = start.plus(pause);
  }

  /** For a job that may never end: gives the counts that have changed, ever more seldom. */
  public void soFar(Dropped dropped, Instant now) {
    if (now.isBefore(due) || dropped.equals(told)) {
      return;
    }
    tell(dropped, told, " so far");
    told = dropped;
    pause = pause.multipliedBy(2);
    pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE;
    due = now.plus(pause);
  }

  public void atEnd(Dropped dropped) {
    tell(dropped, new Dropped(0, 0), "");
  }

  private void tell(Dropped dropped, Dropped before, String when) {
    if (dropped.lateRows() > before.lateRows()) {
      user.accept(
          "Dropped %s as late%s. A longer watermark delay keeps such rows."
              .formatted(count(dropped.lateRows(), "row"), when));
    }
    if (dropped.skippedRecords() > before.skippedRecords()) {
      user.accept(
          "Skipped %s as bad%s. The log names the first ones."
              .formatted(count(dropped.skippedRecords(), "record"), when));
    }
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
