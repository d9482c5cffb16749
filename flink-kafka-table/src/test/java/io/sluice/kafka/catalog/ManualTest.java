package io.sluice.kafka.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.avro.AvroFormatFactory;
import io.sluice.kafka.avro.ConfluentAvroFormatFactory;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.junit.jupiter.api.Test;

/** The pages on Avro and on catalogs, against the code. */
class ManualTest {
  @Test
  void theAvroPageListsExactlyTheOptionsThatThereAre() throws IOException {
    assertThat(listedOptions("avro.md"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(new AvroFormatFactory(), new ConfluentAvroFormatFactory())
                .flatMap(
                    format ->
                        format.options().stream().map(o -> format.identifier() + "." + o.key()))
                .toList());
  }

  @Test
  void theCatalogPageListsExactlyTheOptionsThatThereAre() throws IOException {
    KafkaCatalogFactory factory = new KafkaCatalogFactory();
    assertThat(listedOptions("catalogs.md"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(factory.requiredOptions().stream(), factory.optionalOptions().stream())
                .map(ConfigOption::key)
                .filter(key -> !key.matches("schema-registry\\.(?!url).*"))
                .toList());
  }

  @Test
  void theExamplesCanBePlanned() throws IOException {
    String topic = Catalogs.topic("{'id':1,'product':'pen','amount':2}");
    Sql sql = Sql.streaming();
    String examples =
        String.join("", matches("(?s)```sql\n(.*?)```", page("avro.md") + page("catalogs.md")));
    for (String example : examples.split(";\n")) {
      String statement =
          example
              .strip()
              .replace("localhost:9092", LocalKafka.shared().bootstrapServers())
              .replace("typed.orders", "typed." + topic)
              .replaceFirst("(?s)mykafka(?= WITH.*'password')", "secured");
      if (statement.startsWith("SELECT")) {
        assertThat(sql.explain(statement)).contains("TableSourceScan");
      } else if (!statement.contains("'csv'")) {
        sql.run(statement);
      }
    }
    for (String table : List.of("orders", "recent", "latest")) {
      assertThat(sql.explain("SELECT * FROM " + table)).contains("TableSourceScan");
    }
  }

  private static List<String> listedOptions(String name) throws IOException {
    return matches(
        "(?m)^\\| `([^`*]+)` \\|", page(name).split("## Options\n")[1].split("\n## ")[0]);
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String page(String name) throws IOException {
    return Files.readString(Path.of(System.getProperty("sluice.root"), "docs", name));
  }
}
