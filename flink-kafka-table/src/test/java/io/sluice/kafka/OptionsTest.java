package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.streaming.connectors.kafka.table.KafkaDynamicTableFactory;
import org.apache.flink.streaming.connectors.kafka.table.UpsertKafkaDynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static final KafkaTableFactory FACTORY = new KafkaTableFactory();
  private static final Set<ConfigOption<?>> JSON =
      new io.sluice.kafka.json.JsonFormatFactory().options();

  @Test
  void takesEveryOptionOfTheStockConnectorsAndFormat() {
    assertThat(keys(FACTORY))
        .containsAll(keys(new KafkaDynamicTableFactory()))
        .containsAll(keys(new UpsertKafkaDynamicTableFactory()));
    assertThat(JSON).map(ConfigOption::key).containsAll(keys(new JsonFormatFactory()));
  }

  @Test
  void theManualListsExactlyTheOptionsThatThereAre() throws IOException {
    Path page = Path.of(System.getProperty("sluice.root"), "docs", "kafka.md");
    String tables = Files.readString(page).split("\n## Options\n")[1].split("\n## ")[0];
    List<String> listed =
        Pattern.compile("(?m)^\\| `([^`*]+)` \\|")
            .matcher(tables)
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    keys(FACTORY).stream(), JSON.stream().map(option -> "json." + option.key()))
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT | scan.startup.mod=x                                   | scan.startup.mod
          SELECT | json.epoch-units=millis                              | Unsupported option 'json.epoch-units'
          SELECT | json.epoch-unit=hours                                | epoch-unit
          SELECT | avro.schema=x                                        | avro.schema
          SELECT | value.format=json                                    | 'format' and 'value.format'
          SELECT | format=yaml                                          | yaml
          SELECT | topic-pattern=x                                      | 'topic' and 'topic-pattern'
          SELECT | scan.on-error=ignore                                 | scan.on-error
          SELECT | scan.on-error=dead-letter                            | scan.dead-letter.topic
          SELECT | scan.on-error=dead-letter scan.dead-letter.topic=a   | come round again
          SELECT | scan.startup.mode=timestamp                          | scan.startup.timestamp-millis
          SELECT | scan.startup.mode=group-offsets                      | properties.group.id
          SELECT | scan.bounded.mode=specific-offsets scan.bounded.specific-offsets=0:1 | partition:0,offset:42
          SELECT | properties.auto.offset.reset=smallest                | properties.auto.offset.reset
          SELECT | properties.auto.offset.reset=by_duration:1h          | ISO-8601 duration
          SELECT | key.format=json                                      | 'key.format' and 'key.fields'
          SELECT | key.format=json key.fields=nope                      | names 'nope'
          SELECT | key.format=debezium-json key.fields=id               | cannot be a changelog format
          SELECT | key.format=json key.fields=id key.fields-prefix=i    | EXCEPT_KEY
          INSERT | sink.delivery-guarantee=exactly-once                 | sink.transactional-id-prefix
          INSERT | sink.semantic=exactly-once                           | sink.transactional-id-prefix
          INSERT | sink.buffer-flush.max-rows=5                         | sink.buffer-flush.interval
          INSERT | sink.partitioner=random                              | default, fixed, round-robin
          INSERT | sink.partitioner=round-robin key.format=raw key.fields=id | scatter
          INSERT | topic=a;b                                            | topic STRING METADATA
          """)
  void mistakesFailAtPlanningByName(String statement, String options, String message) {
    Sql sql = new TestTopic("a").declare(Sql.streaming(), "id INT", options.split("[ =]"));
    assertThat(
            sql.error(
                statement.equals("SELECT")
                    ? "EXPLAIN SELECT * FROM t"
                    : "EXPLAIN INSERT INTO t VALUES 1"))
        .contains(message);
  }

  @Test
  void anUpsertTableNeedsAKeyFormat() {
    Sql sql = new TestTopic("a").declare(Sql.streaming(), "id INT PRIMARY KEY NOT ENFORCED");
    assertThat(sql.error("EXPLAIN SELECT * FROM t")).contains("PRIMARY KEY", "key.format");
  }

  @Test
  void aTypeThatJsonCannotHoldIsNamed() {
    Sql sql = new TestTopic("a").declare(Sql.streaming(), "m MAP<INT, INT>");
    assertThat(sql.error("EXPLAIN SELECT * FROM t")).contains("cannot hold column 'm'");
  }

  private static List<String> keys(Factory factory) {
    return Stream.concat(factory.requiredOptions().stream(), factory.optionalOptions().stream())
        .map(ConfigOption::key)
        .toList();
  }
}
