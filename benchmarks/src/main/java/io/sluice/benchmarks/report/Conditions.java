package io.sluice.benchmarks.report;

import io.sluice.benchmarks.job.Lab;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.flink.runtime.util.Hardware;

/** What a run's figures depend on. */
public final class Conditions {
  private Conditions() {}

  /** The hardware, the JVM and the flags, as a sentence. */
  public static String describe(Lab.Settings settings) throws IOException {
    return String.format(
        Locale.ROOT,
        "Measured on %d cores of %s with %.0f GB, %s; %s %s, %s, a heap of %d MB; `--scale %s --seed %d --runs %d`.",
        Runtime.getRuntime().availableProcessors(),
        processor(),
        Hardware.getSizeOfPhysicalMemory() / (double) (1 << 30),
        System.getProperty("os.name"),
        System.getProperty("java.vm.name"),
        System.getProperty("java.version"),
        ManagementFactory.getGarbageCollectorMXBeans()
            .get(0)
            .getName()
            .replace(" Young Generation", ""),
        Runtime.getRuntime().maxMemory() >> 20,
        BigDecimal.valueOf(settings.scale()).stripTrailingZeros().toPlainString(),
        settings.seed(),
        settings.runs());
  }

  private static String processor() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    List<String> lines = Files.exists(info) ? Files.readAllLines(info) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
