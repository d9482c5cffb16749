package io.sluice.query;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalsTest {
  private static final String SOURCE =
      "CREATE TABLE t (id INT, name STRING, at_time TIME) WITH ('connector' = 'datagen');\n";
  private static final String ROWS = SOURCE + "SELECT * FROM t";
  private static final String COUNTS = SOURCE + "SELECT name, COUNT(*) FROM t GROUP BY name";

  @TempDir Path folder;

  private static final class NoRows extends GenericInputFormat<Integer> {
    @Override
    public boolean reachedEnd() {
      return true;
    }

    @Override
    public Integer nextRecord(Integer reuse) {
      return null;
    }
  }

  private StreamingQuery toFiles(String script) {
    return StreamingQuery.sql(script).path(folder + "/out").checkpointLocation(folder + "/state");
  }

  private StreamingQuery toKafka(String script) {
    return StreamingQuery.sql(script)
        .topic("out")
        .brokers(Orders.KAFKA.bootstrapServers())
        .checkpointLocation(folder + "/state");
  }

  private static void assertRefused(StreamingQuery query, String... words) {
    assertThatThrownBy(query::start)
        .isInstanceOf(ValidationException.class)
        .hasMessageContainingAll(words);
  }

  @Test
  void aPairingThatCannotWorkNamesOneThatCan() {
    assertRefused(toFiles(COUNTS), "append cannot write it", "Use the output mode complete");
    assertRefused(toKafka(COUNTS), "append cannot write it", "Use the output mode update,");
    assertRefused(StreamingQuery.sql(COUNTS), "update or complete");
    assertRefused(toFiles(COUNTS).outputMode(OutputMode.UPDATE), "parquet file", "mode complete");
    assertRefused(toKafka(COUNTS).outputMode(OutputMode.COMPLETE), "Use the output mode update");
    assertRefused(
        toKafka(SOURCE + "SELECT COUNT(*) FROM t GROUP BY name").outputMode(OutputMode.UPDATE),
        "no key",
        "groups by");
    assertRefused(toFiles(ROWS).sink(SinkType.TEXT), "one STRING column", "csv or json");
    assertRefused(toFiles(ROWS).sink(SinkType.ORC), "orc sink cannot write", "TIME");
    assertRefused(
        toFiles(ROWS).trigger(Trigger.ONCE), "cannot tell what has arrived", "microbatch");
  }

  @Test
  void settingsThatAreMissingOrWouldBeIgnoredAreRefused() {
    assertRefused(StreamingQuery.sql(ROWS).path("out"), "parquet sink needs a checkpoint location");
    assertRefused(StreamingQuery.sql(ROWS).sink(SinkType.CSV), "csv sink needs a path");
    assertRefused(StreamingQuery.sql(ROWS).sink(SinkType.KAFKA), "kafka sink needs a topic");
    assertRefused(StreamingQuery.sql(ROWS).topic("out"), "needs brokers");
    assertRefused(toFiles(ROWS).sink(SinkType.CONSOLE), "takes no path");
    assertRefused(toFiles(ROWS).topic("out"), "takes no topic");
    assertRefused(toFiles(ROWS).path(folder + "/state/state"), "must not be in the checkpoint");
    assertRefused(toFiles(ROWS).sinkOption("csv.header", "false"), "no option 'csv.header'");
    assertRefused(toKafka(ROWS).sinkOption("sink.delivery-guarantee", "none"), "itself");
    assertRefused(toFiles(ROWS).trigger(Trigger.MICROBATCH, Duration.ZERO), "at least 10 ms");
    assertRefused(toFiles(ROWS).watermark(Duration.ZERO), "WATERMARK clause");
  }

  @Test
  void aSourceThatKeepsNoPositionGetsNoCheckpointLocation() {
    Sql sql = Sql.streaming();
    Table old = sql.tables().fromDataStream(sql.streams().createInput(new NoRows(), Types.INT));
    assertRefused(
        StreamingQuery.of(old).checkpointLocation(folder + "/state"), "keeps no position");
  }

  @Test
  void aScriptEndsWithItsOnlyQuery() {
    assertRefused(StreamingQuery.sql("-- nothing"), "no query");
    assertRefused(StreamingQuery.sql(SOURCE), "Line 1: the last statement must be a query");
    assertRefused(StreamingQuery.sql(ROWS + "; SELECT 1"), "Line 2: only the last statement");
    assertRefused(StreamingQuery.of(Sql.batch().tables().sqlQuery("SELECT 1")), "streaming mode");
  }
}
