package io.sluice.query.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class QueryCommandTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();

  private void run(String yaml, String... flags) throws Exception {
    Path config = Files.writeString(folder.resolve("query.yaml"), yaml);
    QueryCommand command = new QueryCommand();
    new CommandLine(command)
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(new StringWriter()))
        .parseArgs(
            Stream.concat(Stream.of("--config", config.toString()), Stream.of(flags))
                .toArray(String[]::new));
    command.call();
  }

  @Test
  void flagsOverrideTheFile() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("query.sql"),
            "SET 'table.local-time-zone' = 'GMT+01:00';\nSELECT TO_TIMESTAMP_LTZ(0, 3) AS t, x'01ff' AS b;");
    run(
        "\uFEFFsql: SELECT 1\r\noutputMode: Update\r\nsink: kafka\r\nflink:\r\n  pipeline.name: 007\r\n",
        "--sink",
        "console",
        "-f",
        script.toString());
    assertThat(out.toString()).contains("| +  | 1970-01-01 01:00:00 | x'01ff' |");
  }

  @Test
  void wrongSettingsAreNamed() {
    assertThatThrownBy(() -> run("")).hasMessageContaining("either with -e SQL or with -f FILE");
    assertThatThrownBy(() -> run("sinc: csv")).hasMessageContainingAll("'sinc'", "sink, path");
    assertThatThrownBy(() -> run("sink=csv")).hasMessageContaining("must be YAML");
    assertThatThrownBy(() -> run("sink: [a, b]")).hasMessageContaining("'sink' needs one value");
    assertThatThrownBy(() -> run("sql: x\nkafka.password: se: cret"))
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("cret");
    assertThatThrownBy(() -> run("sql: x", "--trigger", "daily"))
        .hasMessageContaining("[microbatch, continuous, once]");
    assertThatThrownBy(() -> run("sql: x", "--duration", "10")).hasMessageContaining("with a unit");
  }

  @Test
  void progressIsShownOnlyOnATerminal() {
    for (boolean interactive : List.of(false, true)) {
      StringWriter screen = new StringWriter();
      Terminal terminal =
          new Terminal(new PrintWriter(screen), new PrintWriter(screen), interactive, true);
      terminal.status("busy");
      terminal.table("table\n");
      assertThat(screen)
          .hasToString(interactive ? "\r\033[Kbusy\r\033[K\033[H\033[2Jtable\n" : "table\n");
    }
  }
}
