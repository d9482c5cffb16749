package io.sluice.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.suite.Group;
import io.sluice.benchmarks.suite.Suite;
import io.sluice.benchmarks.suite.Workload;
import io.sluice.localkafka.LocalKafka;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class BenchmarksTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();

  @Test
  void bothSidesGiveTheSameRows() throws IOException {
    String[] names = {"json-filter", "csv-write", "avro-nested"};

    assertThat(
            run(
                Suite.groups(),
                "--scale=0.003",
                "--runs=1",
                "--update-docs",
                names[0],
                names[1],
                names[2]))
        .as("%s", out)
        .isZero();

    for (String name : names) {
      assertThat(Files.readString(page()))
          .containsPattern("\\| `" + name + "` .* ms \\| .* ms \\| [0-9.]+x ");
    }
    assertThat(folder.resolve("performance.svg")).content().contains("Writing CSV");
  }

  @Test
  void aFailureEndsNoRunAndOtherLinesStay() throws IOException {
    Workload broken =
        new Workload(
            "broken",
            "Broken",
            lab -> {
              throw new IOException("no luck");
            });
    Workload seeded = new Workload("seeded", "Seeded", lab -> List.of(lab.store().seed() + ".00x"));
    List<Group> groups =
        List.of(new Group("basic", List.of("Ratio"), true, List.of(broken, seeded)));

    assertThat(run(groups, "--update-docs")).isOne();
    assertThat(page()).content().contains("| `seeded` | Seeded | 1.00x |");
    assertThat(run(groups, "--update-docs", "--seed=2", "seeded")).isZero();

    assertThat(page())
        .content()
        .contains("FAILED: java.io.IOException: no luck |\n| `seeded` | Seeded | 2.00x |")
        .doesNotContain("| `seeded` | Seeded | 1.00x |");
  }

  @Test
  void refusesAnUnknownName() throws IOException {
    assertThat(run(Suite.groups(), "jsn-all")).isEqualTo(2);
    assertThat(out.toString()).contains("no group or workload [jsn-all]");
  }

  @Test
  void namesAreUniqueAndEachGroupHasItsPlaceInThePage() {
    List<String> names = new ArrayList<>();
    for (Group group : Suite.groups()) {
      names.add(group.name());
      group.workloads().forEach(workload -> names.add(workload.name()));
      assertThat(Lab.root().resolve("docs/performance.md"))
          .content()
          .contains("<!-- benchmark " + group.name() + " -->");
    }
    assertThat(names).doesNotHaveDuplicates();
  }

  private Path page() {
    return folder.resolve("performance.md");
  }

  private int run(List<Group> groups, String... args) throws IOException {
    if (!Files.exists(page())) {
      Files.writeString(
          page(),
          groups.stream()
              .map(group -> "<!-- benchmark " + group.name() + " -->\n<!-- end -->\n")
              .collect(joining()));
    }
    PrintWriter writer = new PrintWriter(out, true);
    return new CommandLine(new Benchmarks(groups, LocalKafka::start, page()))
        .setOut(writer)
        .setErr(writer)
        .execute(args);
  }
}
