package io.sluice.script;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.script.SqlScript.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;b', 'it''s;', '\\', `c;d`, '--', '/*'",
        "SELECT -- it's; here\n 1",
        "SELECT /* it's; here */ 1",
        "SELECT * FROM t /*+ OPTIONS('stream' = 'true') */",
        "SELECT CASE WHEN a THEN 1 END",
        "BEGIN STATEMENT SET",
        "execute statement set begin INSERT INTO a SELECT CASE WHEN b THEN 1 END; INSERT x; end"
      })
  void keepsAStatementWhole(String statement) {
    assertThat(texts(statement + ";;" + statement + " -- the end"))
        .containsExactly(statement, statement);
  }

  @Test
  void leavesWhatIsNeverClosedToTheParser() {
    assertThat(texts("SELECT 'a; SELECT 2")).containsExactly("SELECT 'a; SELECT 2");
    assertThat(texts("SELECT 1; /* a; b")).containsExactly("SELECT 1", "/* a; b");
  }

  @Test
  void readsAFileAsWindowsSavesIt(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.sql"), "\uFEFF-- a\r\nUSE a;\r\n\r\n  USE b;");

    assertThat(SqlScript.read(file))
        .containsExactly(new Statement("USE a", 2, 1), new Statement("USE b", 4, 3));
  }

  @Test
  void namesTheCharsetOfAFileThatIsNotUtf8(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.sql"), "USE a;", UTF_16);

    assertThatThrownBy(() -> SqlScript.read(file)).hasMessageContaining("Save it as UTF-8");
  }

  private static List<String> texts(String script) {
    return SqlScript.split(script).stream().map(Statement::text).toList();
  }
}
