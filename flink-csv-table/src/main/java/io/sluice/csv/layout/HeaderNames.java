package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.text.Formulas;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The names by which a header's cells are known. */
@Internal
public final class HeaderNames {
  private HeaderNames() {}

  /** A name without what does not count: letter case, padding and the encoding of accents. */
  public static String key(String name) {
    return Normalizer.normalize(strip(name), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  static Set<String> keys(List<String> names) {
    return names.stream().map(HeaderNames::key).collect(Collectors.toSet());
  }

  static boolean holdsAny(List<String> cells, Set<String> keys) {
    return cells.stream().map(HeaderNames::key).anyMatch(keys::contains);
  }

  /**
   * A name for each cell, no two alike. An empty one is {@code column3}, by its place, and the
   * second {@code total} is {@code total_2}.
   */
  public static List<String> distinct(List<String> cells) {
    Set<String> taken =
        cells.stream().map(HeaderNames::key).collect(Collectors.toCollection(HashSet::new));
    Map<String, Integer> seen = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String cell : cells) {
      String given = strip(cell);
      int count = seen.merge(given, 1, Integer::sum);
      String name = given;
      if (given.isEmpty() || count > 1) {
        name = given.isEmpty() ? "column" + (names.size() + 1) : given + "_" + count;
        while (!taken.add(key(name))) {
          name += "_";
        }
      }
      names.add(name);
    }
    return names;
  }

  static String strip(String name) {
    byte[] text = name.getBytes(UTF_8);
    int from = Padding.start(text, 0, text.length);
    int to = Padding.end(text, from, text.length);
    while (Formulas.isGuarded(text, from, to)) {
      from++;
    }
    return new String(text, from, to - from, UTF_8);
  }
}
