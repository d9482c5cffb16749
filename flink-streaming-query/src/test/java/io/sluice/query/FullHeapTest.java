package io.sluice.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.query.command.QueryCommand;
import io.sluice.testing.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullHeapTest {
  private static final int KEYS = 300_000;

  @TempDir Path folder;

  private ChildProcess run(String heap) throws IOException {
    return new ChildProcess(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseParallelGC",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                QueryCommand.class.getName(),
                "-e",
                """
                CREATE TABLE t (k STRING) WITH ('connector' = 'csv-table', 'path' = 'keys.csv');
                SELECT k, COUNT(*) AS n FROM t GROUP BY k""",
                "--sink=json",
                "--path=out",
                "--output-mode=complete",
                "--trigger=once",
                "--checkpoint-location=state")
            .directory(folder.toFile()));
  }

  @Test
  void aRunWhoseStateOutgrowsTheHeapFailsAndNamesOneThatIsEnough() throws Exception {
    Files.write(
        folder.resolve("keys.csv"), IntStream.range(0, KEYS).mapToObj(n -> "user-" + n).toList());
    String output;
    try (ChildProcess small = run("-Xmx128m")) {
      output = small.awaitExit(1);
    }
    Matcher advice = Pattern.compile("outgrown.*SLUICE_OPTS=(-Xmx\\w+)").matcher(output);
    assertThat(advice.find()).as(output).isTrue();

    try (ChildProcess larger = run(advice.group(1))) {
      larger.awaitExit(0);
    }
    assertThat(Readers.duckDb("SELECT COUNT(*), SUM(n) FROM '" + folder + "/out/result.json'"))
        .containsExactly(KEYS + ", " + KEYS);
  }
}
