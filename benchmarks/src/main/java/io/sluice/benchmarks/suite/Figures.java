package io.sluice.benchmarks.suite;

import java.util.List;
import java.util.Locale;

/** How figures are summed up and shown. */
final class Figures {
  static final String NONE = "-";

  private Figures() {}

  static long median(List<Long> values) {
    return percentile(values, 50);
  }

  static long percentile(List<Long> values, int percent) {
    return values.stream().sorted().toList().get(values.size() * percent / 100);
  }

  static String count(long count) {
    return format("%,d", count);
  }

  static String millis(double nanos) {
    return format(Math.abs(nanos) < 1e8 ? "%.1f ms" : "%,.0f ms", nanos / 1e6);
  }

  static String nanos(double nanos) {
    return format("%,.0f ns", nanos);
  }

  static String megabytes(long bytes) {
    return count(bytes >> 20) + " MB";
  }

  static String ratio(double ratio) {
    return format("%.2fx", ratio);
  }

  static String target(String target, boolean met) {
    return target + (met ? ", met" : ", missed");
  }

  private static String format(String pattern, Object value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
