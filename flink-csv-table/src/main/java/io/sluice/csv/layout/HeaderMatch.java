package io.sluice.csv.layout;

import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.CsvOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** Gives each declared column its cell in a header. */
final class HeaderMatch {
  private static final int SHOWN_NAMES = 100;

  private final List<String> cells;
  private final List<String> names;
  private final Map<String, List<Integer>> cellsByKey = new HashMap<>();
  private final int[] columnOfCell;
  private final String place;

  HeaderMatch(List<String> cells, String place) {
    this.cells = cells;
    this.place = place;
    names = HeaderNames.distinct(cells);
    for (int cell = 0; cell < names.size(); cell++) {
      cellsByKey
          .computeIfAbsent(HeaderNames.key(names.get(cell)), key -> new ArrayList<>())
          .add(cell);
    }
    columnOfCell = new int[cells.size()];
    Arrays.fill(columnOfCell, Layout.UNUSED);
  }

  /**
   * @param optional the columns that the header may lack
   */
  int[] assign(List<String> columns, IntPredicate optional) {
    List<String> missing = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      String name = columns.get(column);
      List<Integer> alike = cellsByKey.getOrDefault(HeaderNames.key(name), List.of());
      List<Integer> found =
          alike.size() == 1
              ? alike
              : alike.stream()
                  .filter(cell -> names.get(cell).equals(HeaderNames.strip(name)))
                  .toList();
      if (found.size() == 1 && columnOfCell[found.get(0)] == Layout.UNUSED) {
        columnOfCell[found.get(0)] = column;
      } else if (found.size() != 1 && !alike.isEmpty()) {
        throw error(
            "more than one name fits the column '%s'".formatted(name),
            "Declare it in the letter case of the one you mean");
      } else if (!optional.test(column)) {
        missing.add("'" + name + "'");
      }
    }
    if (!missing.isEmpty()) {
      throw error(
          "it lacks the column " + shown(missing),
          "Correct the declaration, or set '%s' = 'true' to read NULL there"
              .formatted(CsvOptions.ALLOW_MISSING_COLUMNS.key()));
    }
    requireNoHiddenTwin();
    return columnOfCell;
  }

  /** Taking the first of two cells with one name would be a guess. */
  private void requireNoHiddenTwin() {
    for (int cell = 0; cell < cells.size(); cell++) {
      String given = HeaderNames.strip(cells.get(cell));
      if (columnOfCell[cell] == Layout.UNUSED
          && !given.isEmpty()
          && !given.equals(names.get(cell))
          && columnOfCell[names.indexOf(given)] != Layout.UNUSED) {
        throw error(
            "it names the column '%s' twice".formatted(given),
            "Declare the later one too, as `%s`, or set '%s' = 'skip' to go by position"
                .formatted(names.get(cell), CsvOptions.HEADER.key()));
      }
    }
  }

  private BadRecordException error(String fault, String remedy) {
    return new BadRecordException(
        "BAD_HEADER: %s: this line is the header, and %s. Its names are: %s. %s."
            .formatted(place, fault, shown(cells), remedy));
  }

  static String shown(List<String> names) {
    return names.stream().limit(SHOWN_NAMES).map(Target::shorten).collect(Collectors.joining(", "))
        + (names.size() > SHOWN_NAMES ? ", ..." : "");
  }
}
