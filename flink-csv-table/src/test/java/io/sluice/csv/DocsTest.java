package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Manual;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/csv.md to the product. */
class DocsTest {
  private static final Pattern OPTION_ROW =
      Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| (?:`([^`]*)` |[^|]*)\\|");
  private static final String PAGE = "docs/csv.md";

  @TempDir Path folder;

  @Test
  void theTablesOfOptionsHaveEveryOptionWithItsDefault() throws IOException {
    String page = Files.readString(Manual.ROOT.resolve(PAGE));
    Map<String, String> documented = new TreeMap<>();
    OPTION_ROW
        .matcher(page.substring(page.indexOf("\n## Options")))
        .results()
        .forEach(row -> documented.put(row.group(1), Objects.requireNonNullElse(row.group(2), "")));

    CsvTableFactory factory = new CsvTableFactory();
    List<ConfigOption<?>> options =
        Stream.concat(factory.requiredOptions().stream(), factory.optionalOptions().stream())
            .toList();
    assertThat(documented.keySet())
        .containsExactlyInAnyOrderElementsOf(options.stream().map(ConfigOption::key).toList());
    for (ConfigOption<?> option : options) {
      // Flink's default here is for tables that have an index.
      if (option.hasDefaultValue() && option != LookupOptions.CACHE_TYPE) {
        Object stated =
            Configuration.fromMap(Map.of(option.key(), documented.get(option.key()))).get(option);
        assertThat(stated).as(option.key()).isEqualTo(option.defaultValue());
      }
    }
  }

  @Test
  void theFirstExampleGivesTheRowsThatItShows() throws IOException {

    Path file = Csv.save(folder.resolve("takings.csv"), first("csv"));
    String[] statements = first("sql").replace("takings.csv", file.toString()).split(";\n");
    assertThat(Sql.batch().run(statements[0]).lines(statements[1]))
        .containsExactlyElementsOf(first("text").lines().toList());
  }

  @Test
  void theExampleOfDoubtfulLinesIsRefusedUntilTheyAreSkipped() {
    Csv.save(folder.resolve("t.csv"), Manual.blocks(PAGE, "csv").get(1));
    Sql sql = Sql.batch().run("CREATE CATALOG files WITH ('type' = 'csv', 'path' = '%s')", folder);
    assertThat(sql.error("SELECT COUNT(*) FROM files.csv.t")).contains("AMBIGUOUS", "line 2");
    sql.run("ALTER CATALOG files SET ('csv.doubtful-lines' = 'skip')");
    assertThat(sql.lines("SELECT item, qty + 1 FROM files.csv.t"))
        .containsExactly("pen, 3", "ink, 4");
  }

  private static String first(String language) {
    return Manual.blocks(PAGE, language).get(0);
  }
}
