package io.sluice.query.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.ExecutorUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.LoggerFactory;

/**
 * A lock for file systems that have none: its holder keeps rewriting a file, and a file that stays
 * the same for several periods was left by a run that died. It compares no clocks. A run that only
 * stalled finds another in the {@link Holder} when it wakes.
 */
final class Lease implements Closeable {
  private static final int PERIODS_TO_EXPIRE = 5;
  private static final long LOOK_MILLIS = 500;

  private final Path file;
  private final Holder holder;
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("sluice-lease"));

  private volatile boolean lost;

  private Lease(Path file, Holder holder) {
    this.file = file;
    this.holder = holder;
  }

  static Optional<Lease> tryLock(Path file, Duration period)
      throws IOException, InterruptedException {
    if (Folders.exists(file)
        && !staysFor(file, Folders.read(file), period.multipliedBy(PERIODS_TO_EXPIRE))) {
      return Optional.empty();
    }
    // Of two runs that start together, the one that wrote last goes on.
    if (!staysFor(file, writeNewToken(file), period)) {
      return Optional.empty();
    }
    Path holderFile = new Path(file.getParent(), Holder.FILE_NAME);
    Lease lease = new Lease(file, new Holder(holderFile, writeNewToken(holderFile)));
    lease.renewals.scheduleWithFixedDelay(lease::keep, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    return Optional.of(lease);
  }

  private static boolean staysFor(Path file, String token, Duration time)
      throws IOException, InterruptedException {
    for (long left = time.toMillis(); left > 0; left -= LOOK_MILLIS) {
      Thread.sleep(Math.min(left, LOOK_MILLIS));
      if (Folders.exists(file) && !Folders.read(file).equals(token)) {
        return false;
      }
    }
    return true;
  }

  private static String writeNewToken(Path file) throws IOException {
    String token = UUID.randomUUID().toString();
    try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
      out.write(token.getBytes(UTF_8));
    }
    return token;
  }

  Holder holder() {
    return holder;
  }

  /** As of the last renewal. */
  boolean isLost() {
    return lost;
  }

  private void keep() {
    try {
      lost = lost || !holder.isCurrent();
      if (!lost) {
        writeNewToken(file);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Lease.class).warn("Could not renew the lock {}", file, e);
    }
  }

  @Override
  public void close() throws IOException {
    ExecutorUtils.gracefulShutdown(10, TimeUnit.SECONDS, renewals);
    if (holder.isCurrent()) {
      Folders.delete(holder.file());
      Folders.delete(file);
    }
  }
}
