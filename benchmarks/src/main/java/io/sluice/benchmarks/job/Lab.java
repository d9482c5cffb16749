package io.sluice.benchmarks.job;

import io.sluice.benchmarks.data.Store;
import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** All that the workloads of a run share. */
public final class Lab implements AutoCloseable {
  private final Settings settings;
  private final Store store;
  private @Nullable Cluster cluster;
  private @Nullable SmallJvm smallJvm;

  /** The command's flags. */
  public record Settings(double scale, long seed, int runs, boolean sluiceOnly) {
    /** The sides to measure. */
    public List<Side> sides() {
      return sluiceOnly ? List.of(Side.SLUICE) : List.of(Side.values());
    }
  }

  public Lab(Settings settings, Supplier<LocalKafka> broker) throws IOException {
    this.settings = settings;
    store = new Store(settings.scale(), settings.seed(), broker);
  }

  /** The checkout. */
  public static Path root() {
    return Path.of(System.getProperty("sluice.root", ""));
  }

  /** The first line of the deepest cause. */
  public static String reason(Throwable error) {
    Throwable cause = error.getCause();
    return cause == null ? error.toString().lines().findFirst().orElseThrow() : reason(cause);
  }

  public Settings settings() {
    return settings;
  }

  public Store store() {
    return store;
  }

  public boolean hasCluster() {
    return cluster != null;
  }

  public Cluster cluster() throws Exception {
    if (cluster == null) {
      cluster = new Cluster();
    }
    return cluster;
  }

  public Job.Engine smallJvm() throws IOException {
    if (smallJvm == null || !smallJvm.isAlive()) {
      smallJvm = new SmallJvm();
    }
    return smallJvm;
  }

  public void cancelJobs() {
    if (cluster != null) {
      cluster.cancelJobs();
    }
  }

  @Override
  public void close() {
    IOUtils.closeAllQuietly(smallJvm, cluster, store);
  }
}
