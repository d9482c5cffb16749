package io.sluice.query.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
  private static final Duration PERIOD = Duration.ofMillis(50);

  @TempDir Path folder;

  @Test
  void aLeaseIsTakenFromADeadHolderButNotFromALiveOne() throws Exception {
    Path left = Files.writeString(folder.resolve("lock"), "of a run that was killed");
    var file = Folders.absolute(left.toString());
    try (Closeable held = Lease.tryLock(file, PERIOD).orElseThrow()) {
      // However late the holder renews, it does so within this contender's patience.
      assertThat(Lease.tryLock(file, Duration.ofMinutes(1))).as("while %s is held", held).isEmpty();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aHolderThatWasTooSlowLosesTheLeaseAndLeavesItToTheNext() throws Exception {
    var file = Folders.absolute(folder.resolve("lock").toString());
    Lease slow = Lease.tryLock(file, Duration.ofMillis(300)).orElseThrow();
    Optional<Lease> taken = Optional.empty();
    while (taken.isEmpty()) {
      taken = Lease.tryLock(file, Duration.ofMillis(1));
    }
    try (Lease next = taken.get()) {
      assertThatThrownBy(slow.holder()::check).hasMessageContaining("Another run took over");
      while (!slow.isLost()) {
        Thread.sleep(PERIOD.toMillis());
      }
      slow.close();
      next.holder().check();
      assertThat(next.isLost()).isFalse();
    }
    assertThatThrownBy(slow.holder()::check).hasMessageContaining("Another run took over");
  }
}
