package io.sluice.query;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkException;

/**
 * Notices that a job in this process has filled the heap. Java would go on for hours, with one full
 * collection after another that each free a little.
 */
final class HeapWatch {
  private static final long WINDOW_NANOS = Duration.ofSeconds(5).toNanos();

  /** One long collection is no stall. */
  private static final int WINDOW_COLLECTIONS = 3;

  private static final double STALLED = 0.8;
  private static final double FULL = 0.9;
  private static final long MEGABYTE = 1 << 20;
  private static final long MOST_RESERVE = 16 * MEGABYTE;
  private static final int RESERVES_PER_HEAP = 32;
  private static final int ADVISED_GROWTH = 4;

  private final long heap = Runtime.getRuntime().maxMemory();

  /** Room in which to end the job. Java gives it up by itself before it runs out. */
  private final SoftReference<byte[]> reserve =
      new SoftReference<>(new byte[(int) Math.min(MOST_RESERVE, heap / RESERVES_PER_HEAP)]);

  /** Made ahead, since there may be no room for it later. */
  private final FlinkException failure = new FlinkException(advice());

  private long windowStart = System.nanoTime();
  private long collectionsBefore = total(GarbageCollectorMXBean::getCollectionCount);
  private long collectingBefore = total(GarbageCollectorMXBean::getCollectionTime);

  /** Throws if the heap is full and this process does little but collect. */
  void check() throws FlinkException {
    boolean stalled = reserve.get() == null;
    long collections = total(GarbageCollectorMXBean::getCollectionCount);
    long collecting = total(GarbageCollectorMXBean::getCollectionTime);
    long elapsed = System.nanoTime() - windowStart;
    boolean busy = Duration.ofMillis(collecting - collectingBefore).toNanos() > STALLED * elapsed;
    if (elapsed >= WINDOW_NANOS
        && (!busy || collections - collectionsBefore >= WINDOW_COLLECTIONS)) {
      stalled |= busy;
      collectionsBefore = collections;
      windowStart += elapsed;
      collectingBefore = collecting;
    }
    if (stalled && isFull()) {
      reserve.clear();
      throw failure;
    }
  }

  /** The error with which a run ended or, if the heap caused it, one that says what to do. */
  Throwable explain(Throwable error) {
    if (ExceptionUtils.findThrowableSerializedAware(
            error, OutOfMemoryError.class, getClass().getClassLoader())
        .filter(HeapWatch::isOutOfHeap)
        .isEmpty()) {
      return error;
    }
    reserve.clear();
    failure.addSuppressed(error);
    return failure;
  }

  private static boolean isOutOfHeap(OutOfMemoryError error) {
    return !ExceptionUtils.isMetaspaceOutOfMemoryError(error)
        && !ExceptionUtils.isDirectOutOfMemoryError(error);
  }

  private String advice() {
    // Java reports a little less than -Xmx, so round up to a power of two.
    long advised = ADVISED_GROWTH * 2 * Long.highestOneBit(heap / MEGABYTE - 1);
    return String.format(
        Locale.ROOT,
        "The query's state has outgrown Java's heap of %,d MB. Run it again with a larger one, and it resumes from its last checkpoint: set SLUICE_OPTS=-Xmx%dm, or start your own program with -Xmx%<dm.",
        heap / MEGABYTE,
        advised);
  }

  /** Whether the last collection left the part of the heap for long-lived objects full. */
  private static boolean isFull() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
        .map(pool -> pool.getCollectionUsage())
        .anyMatch(HeapWatch::isFull);
  }

  private static boolean isFull(MemoryUsage usage) {
    return usage.getMax() > 0 && usage.getUsed() > FULL * usage.getMax();
  }

  private static long total(ToLongFunction<GarbageCollectorMXBean> figure) {
    return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(figure).sum();
  }
}
