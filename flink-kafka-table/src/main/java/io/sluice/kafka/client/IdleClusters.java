package io.sluice.kafka.client;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/**
 * Keeps the planner's connections for a moment. Connecting and logging in take far longer than a
 * question, and a join, a script or a dashboard soon has the next one.
 */
@Internal
public final class IdleClusters {
  private static final Duration KEPT_FOR = Duration.ofSeconds(5);

  public static final IdleClusters SHARED =
      new IdleClusters(
          // A session may close its class loader, and with it the classes for closing a client.
          Cluster.isUserCode()
              ? Runnable::run
              : CompletableFuture.delayedExecutor(KEPT_FOR.toMillis(), TimeUnit.MILLISECONDS));

  private final Map<ClientSettings, Cluster> idle = new ConcurrentHashMap<>();
  private final Executor later;

  IdleClusters(Executor later) {
    this.later = later;
  }

  /** Asks over a connection with just these settings, which nobody else uses meanwhile. */
  public <T> T ask(ClientSettings settings, Function<Cluster, T> question) {
    Cluster cluster =
        Objects.requireNonNullElseGet(idle.remove(settings), () -> Cluster.connect(settings));
    boolean kept = false;
    try {
      T answer = question.apply(cluster);
      kept = idle.putIfAbsent(settings, cluster) == null;
      return answer;
    } finally {
      if (kept) {
        later.execute(() -> closeIfIdle(settings, cluster));
      } else {
        cluster.close();
      }
    }
  }

  private void closeIfIdle(ClientSettings settings, Cluster cluster) {
    if (idle.remove(settings, cluster)) {
      cluster.close();
    }
  }
}
