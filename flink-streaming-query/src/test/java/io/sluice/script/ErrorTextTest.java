package io.sluice.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.testing.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErrorTextTest {
  @Test
  void aFailedJobGivesOnlyItsCause() {
    assertThat(errorOf("SELECT CAST(a AS INT) FROM (VALUES ('1'), ('x')) AS t(a)"))
        .isEqualTo("For input string: 'x'. Invalid character found.");
  }

  @Test
  void soDoesOneWhoseSourceCouldNotStart(@TempDir Path folder) {
    String table =
        "CREATE TABLE t (a INT) WITH ('connector' = 'csv-table', 'path' = '%s/missing', 'source.monitor-interval' = '1 s')"
            .formatted(folder);
    Throwable error = catchThrowable(() -> Sql.streaming().run(table).rows("SELECT * FROM t"));

    assertThat(ErrorText.of(error)).startsWith("The table's 'path' does not exist").hasLineCount(1);
  }

  @Test
  void aSyntaxErrorLeavesOutTheListOfAllTokens() {
    assertThat(errorOf("SELECT FROM")).contains("line 1, column 8").hasLineCount(1);
  }

  @Test
  void theOptionsOfATableAreLeftOut() {
    String error =
        errorOf(
            "CREATE TABLE t (a INT) WITH ('connector' = 'datagen', 'login' = 'hunter2')",
            "SELECT * FROM t");

    assertThat(error).contains("Unsupported options", "login").doesNotContain("hunter2");
  }

  private static String errorOf(String... statements) {
    Sql sql = Sql.batch();
    return ErrorText.of(
        catchThrowable(
            () -> {
              for (String statement : statements) {
                sql.tables().executeSql(statement).collect().forEachRemaining(row -> {});
              }
            }));
  }
}
