package io.sluice.benchmarks.report;

import io.sluice.benchmarks.suite.Group;
import io.sluice.benchmarks.suite.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The performance page, in which each group's table stands between two markers. */
public final class Page {
  private static final String END = "<!-- end -->";
  private static final Set<String> CHARTED =
      Set.of("basic", "shapes", "interfaces", "startup", "small");

  private final Path file;
  private final List<Group> groups;

  public Page(Path file, List<Group> groups) {
    this.file = file;
    this.groups = groups;
  }

  /** Sets one workload's line, leaves the others as they are, and draws the chart anew. */
  public void update(Group group, Workload workload, List<String> cells, String conditions)
      throws IOException {
    String text = Files.readString(file);
    Map<String, List<String>> lines = lines(text, group);
    lines.put(
        key(workload),
        Stream.concat(
                Stream.of(key(workload), workload.title()),
                cells.stream().map(cell -> cell.replace('|', '/')))
            .toList());
    StringBuilder table = new StringBuilder("\n\n");
    table.append(
        line(Stream.concat(Stream.of("Name", "Workload"), group.columns().stream()).toList()));
    table.append("|---|---|").append("---:|".repeat(group.columns().size())).append('\n');
    for (Workload each : group.workloads()) {
      Optional.ofNullable(lines.get(key(each))).ifPresent(line -> table.append(line(line)));
    }
    table.append('\n').append(conditions).append("\n\n");
    int start = start(text, group);
    text = text.substring(0, start) + table + text.substring(text.indexOf(END, start));
    Files.writeString(file, text);
    Files.writeString(file.resolveSibling("performance.svg"), Chart.draw(bars(text)));
  }

  private List<Chart.Bar> bars(String text) {
    List<Chart.Bar> bars = new ArrayList<>();
    for (Group group : groups) {
      if (CHARTED.contains(group.name())) {
        for (List<String> cells : lines(text, group).values()) {
          String ratio = cells.get(2 + group.columns().indexOf("Ratio"));
          if (ratio.matches("[0-9.]+x")) {
            bars.add(
                new Chart.Bar(
                    group.name(),
                    cells.get(1).replace("`", ""),
                    Double.parseDouble(ratio.replace("x", ""))));
          }
        }
      }
    }
    return bars;
  }

  private Map<String, List<String>> lines(String text, Group group) {
    int start = start(text, group);
    Map<String, List<String>> lines = new LinkedHashMap<>();
    text.substring(start, text.indexOf(END, start))
        .lines()
        .filter(line -> line.startsWith("| `"))
        .map(line -> Arrays.stream(line.substring(1).split("\\|")).map(String::strip).toList())
        .forEach(cells -> lines.put(cells.get(0), cells));
    return lines;
  }

  private int start(String text, Group group) {
    String marker = "<!-- benchmark " + group.name() + " -->";
    int at = text.indexOf(marker);
    if (at < 0 || text.indexOf(END, at) < 0) {
      throw new IllegalStateException(file + " lacks " + marker + ", or " + END + " after it");
    }
    return at + marker.length();
  }

  private static String key(Workload workload) {
    return "`" + workload.name() + "`";
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
