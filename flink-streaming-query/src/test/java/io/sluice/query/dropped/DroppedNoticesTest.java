package io.sluice.query.dropped;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DroppedNoticesTest {
  private final List<String> lines = new ArrayList<>();
  private final DroppedNotices notices =
      new DroppedNotices(line -> lines.add(line.substring(0, line.indexOf('.'))), Instant.EPOCH);

  @Test
  void aCountIsRepeatedOnlyIfItHasGrownAndEverMoreSeldom() {
    for (int second = 1; second <= 200; second++) {
      notices.soFar(new Dropped(second, 1), Instant.ofEpochSecond(second));
    }
    notices.atEnd(new Dropped(1200, 1));

    assertThat(lines)
        .containsExactly(
            "Dropped 3 rows as late so far",
            "Skipped 1 record as bad so far",
            "Dropped 9 rows as late so far",
            "Dropped 21 rows as late so far",
            "Dropped 45 rows as late so far",
            "Dropped 93 rows as late so far",
            "Dropped 153 rows as late so far",
            "Dropped 1,200 rows as late",
            "Skipped 1 record as bad");
  }
}
