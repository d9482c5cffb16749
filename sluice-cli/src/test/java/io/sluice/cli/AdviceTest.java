package io.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes each error of the command line that gives advice, and then follows that advice. */
class AdviceTest {
  private static final String NOWHERE =
      "CREATE TEMPORARY TABLE nowhere (n BIGINT) WITH ('connector' = 'blackhole');";

  @TempDir Path temp;
  private Path data;

  @BeforeEach
  void write() throws IOException {
    TestSession.useShippedSettings();
    data = Files.createDirectory(temp.resolve("data"));
    Files.writeString(data.resolve("pets.csv"), "name,legs\ncat,4\nhen,2\n");
  }

  @Test
  void sql() throws IOException {
    Path file = temp.resolve("script.sql");
    String script =
        NOWHERE + "-- Köln\nBEGIN STATEMENT SET; INSERT INTO nowhere SELECT COUNT(*) FROM pets;";
    String[] sql = {"sql", "-f", file.toString(), "--csv-option=csv.header=false"};

    fails("give --csv DIR", sql);
    fails("Give the folder that holds it", with(sql, "--csv=" + data.resolve("pets.csv")));
    sql = with(sql, "--csv=" + data);
    fails("Leave them out", with(sql, "--csv-option=path=elsewhere"));
    fails("need --kafka", with(sql, "--registry=http://127.0.0.1:1"));

    Files.writeString(file, script, ISO_8859_1);
    fails("Save it as UTF-8", sql);
    Files.writeString(file, script);
    fails("has no END", sql);
    Files.writeString(file, script + "END;");
    succeeds(sql);
  }

  @Test
  void aBadRecordIsPassedWithTheOptionThatItsErrorNames() throws IOException {
    Files.writeString(data.resolve("pets.csv"), "name,legs\ncat,4\nhen,2\nfly,6\nant,6,red\n");
    String[] run = {"run", "--csv=" + data, "--trigger=once", "-e", "SELECT name FROM pets"};

    fails("set 'scan.on-error' to null, skip", run);
    assertThat(succeeds(with(run, "--csv-option", "scan.on-error=skip")))
        .contains("| hen ", "Skipped 1 record as bad.");
  }

  @Test
  void runsSettings() throws IOException {
    Path yaml = temp.resolve("query.yaml");
    String[] run = {"run", "--config=" + yaml, "--csv=" + data};

    Files.writeString(yaml, "trigger=once");
    fails("lines such as 'sink: csv'", run);
    Files.writeString(yaml, "triger: daily");
    fails("trigger, duration", run);
    Files.writeString(yaml, "trigger: daily");
    fails("either with -e SQL or with -f FILE", run);
    run = with(run, "-e", "TABLE pets");
    fails("[microbatch, continuous, once]", run);
    Files.writeString(
        yaml, "trigger: once\ncsv-option:\n  csv.header: false\n  csv.field-delimiter: a");
    fails("such as 500ms", with(run, "--duration=10"));

    // A flag overrides the same option in the file, and leaves the others.
    assertThat(succeeds(with(run, "--duration=500ms", "--csv-option=csv.field-delimiter=,")))
        .contains("| name ", "Read 3 records")
        .doesNotContain("Dropped", "Skipped");
  }

  @Test
  void runsQueryAndSink() {
    String totals = "SELECT SUM(legs) AS n FROM pets";
    String[] run = {"run", "--csv=" + data, "--trigger=once", "--sink=csv"};

    fails("needs a path", with(run, "-e", totals));
    run = with(run, "--path=" + temp.resolve("out"));
    fails("needs a checkpoint location", with(run, "-e", totals));
    run = with(run, "--checkpoint-location=" + temp.resolve("state"));
    fails(
        "must be a query, such as a SELECT",
        with(run, "-e", NOWHERE + "INSERT INTO nowhere SELECT 1"));
    fails("put a WATERMARK clause in its DDL", with(run, "-e", totals, "--watermark=5s"));
    fails("Use the output mode complete", with(run, "-e", totals, "--output-mode=update"));
    succeeds(with(run, "-e", totals, "--output-mode=complete"));

    assertThat(succeeds("run", "--csv=" + temp, "--trigger=once", "-e", "TABLE `out`"))
        .contains("| 6 ");
  }

  private static void fails(String advice, String... arguments) {
    assertThat(execute(1, arguments)).contains(advice);
  }

  private static String succeeds(String... arguments) {
    return execute(0, arguments);
  }

  private static String execute(int exitCode, String... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    assertThat(Sluice.commandLine().setOut(writer).setErr(writer).execute(arguments))
        .as(output::toString)
        .isEqualTo(exitCode);
    return output.toString();
  }

  private static String[] with(String[] arguments, String... more) {
    return Stream.concat(Stream.of(arguments), Stream.of(more)).toArray(String[]::new);
  }
}
