package io.sluice.benchmarks.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Rows;
import io.sluice.benchmarks.job.Trial;
import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final Trial SLUICE = giving(100, new Rows(5, 42));

  @Test
  void givesTheRatioBesideItsTarget() throws Exception {
    assertThat(compare(giving(250, new Rows(5, 42))))
        .containsExactly("1,000", "250 ms", "100 ms", "2.50x", "3x, missed");
  }

  @Test
  void failsIfTheRowsDiffer() {
    assertThatThrownBy(() -> compare(giving(250, new Rows(4, 42))))
        .hasMessage("Sluice gave 5 rows, and the other side 4");
    assertThatThrownBy(() -> compare(giving(250, new Rows(5, 43))))
        .hasMessageContaining("different values");
  }

  @Test
  void saysSoIfTheOtherSideCannotRun() throws Exception {
    Trial failing =
        (lab, look) -> {
          throw new IOException("no such format");
        };
    assertThat(compare(failing))
        .contains("cannot run it: java.io.IOException: no such format", "100 ms");
  }

  private static Trial giving(long millis, Rows rows) {
    return (lab, look) -> new Outcome(millis * 1_000_000, rows, 0);
  }

  private static List<String> compare(Trial other) throws Exception {
    try (Lab lab = new Lab(new Lab.Settings(1, 1, 3, false), LocalKafka::start)) {
      return new Comparison(1_000, other, SLUICE, 3, Comparison.Kind.SAME_VALUES).run(lab);
    }
  }
}
