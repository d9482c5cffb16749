package io.sluice.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.ChildProcess;
import io.sluice.testing.Manual;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SluiceTest {
  private final StringWriter output = new StringWriter();

  static Set<String> commands() {
    return Sluice.commandLine().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasHelp(String command) {
    assertThat(execute(command, "--help")).isZero();
    assertThat(output.toString()).startsWith("Usage: sluice " + command);
  }

  @ParameterizedTest
  @CsvSource({
    "sql -e a -f b, 2, mutually exclusive",
    "sql -f missing.sql, 1, Could not read the SQL file missing.sql",
    "sql --csv missing, 1, missing is not one",
    "gateway --registry http://127.0.0.1:1, 1, need --kafka"
  })
  void wrongArgumentsAreExplained(String arguments, int exitCode, String message) {
    assertThat(execute(arguments.split(" "))).isEqualTo(exitCode);
    assertThat(output.toString()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void aClientsPropertiesGoToTheKafkaCatalog(@TempDir Path temp) throws IOException {
    Path file = Files.writeString(temp.resolve("client"), "\uFEFFsecurity.protocol=SSL\r\n");
    CatalogFlags flags =
        CommandLine.populateCommand(
            new CatalogFlags(), "--kafka=a:1", "--registry=http://b", "--kafka-config=" + file);

    assertThat(flags.catalogs().get("kafka"))
        .isEqualTo(
            Map.of(
                "type", "kafka",
                "properties.bootstrap.servers", "a:1",
                "properties.security.protocol", "SSL",
                "schema-registry.url", "http://b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/command-line.md", "docs/streaming-queries.md"})
  void theManualsCommandsHaveOnlyFlagsThatExist(String page, @TempDir Path temp) throws Exception {
    Files.createFile(temp.resolve("report.sql"));
    // The shell splits each command into words, and runs none.
    String script =
        "bin/sluice() { printf '%s\\1' \"$@\"; printf '\\2'; }; mvn() { :; }\n"
            + Manual.blocks(page, "sh").stream()
                .filter(block -> block.startsWith("bin/sluice "))
                .collect(joining());
    try (ChildProcess shell =
        new ChildProcess(new ProcessBuilder("bash", "-ec", script).directory(temp.toFile()))) {
      assertThat(shell.awaitExit(0).split("\2"))
          .hasSizeGreaterThan(1)
          .allMatch(command -> Sluice.commandLine().parseArgs(command.split("\1")).hasSubcommand());
    }
  }

  private int execute(String... arguments) {
    PrintWriter writer = new PrintWriter(output);
    return Sluice.commandLine().setOut(writer).setErr(writer).execute(arguments);
  }
}
