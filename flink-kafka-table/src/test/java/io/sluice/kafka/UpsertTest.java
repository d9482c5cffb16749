package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpsertTest {
  private static final String COLUMNS =
      "amount INT NOT NULL, account INT, PRIMARY KEY (account) NOT ENFORCED";
  private static final TestTopic ACCOUNTS =
      TestTopic.create(2)
          .send(0, "{'account':1}", "{'amount':10}")
          .send(1, "{'account':2}", "{'amount':20}")
          .send(0, "{ 'account': 1 }", "{'amount':11}")
          .send(1, "{'account':2}", null)
          .send(1, "{'account':3}", null)
          .send(1, "{'account':3}", "{'amount':30}");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachKeyHasItsLatestRowWhateverIsPushedDown(boolean batch) {
    Sql sql =
        batch ? Sql.batch("parallelism.default", "2") : Sql.streaming("parallelism.default", "2");
    ACCOUNTS.declare(
        sql,
        COLUMNS + ", o BIGINT METADATA FROM 'offset' VIRTUAL",
        "key.format",
        "json",
        "scan.bounded.mode",
        "latest-offset",
        "scan.parallelism",
        "3");

    assertThat(sql.lines("SELECT amount FROM t")).containsExactlyInAnyOrder("11", "30");
    assertThat(sql.lines("SELECT account FROM t WHERE amount < 25")).containsExactly("1");
    assertThat(sql.lines("SELECT amount FROM t WHERE account <= 2")).containsExactly("11");
    assertThat(sql.lines("SELECT amount FROM t WHERE o = 0")).isEmpty();
    assertThat(sql.lines("SELECT amount FROM t LIMIT 2")).containsExactlyInAnyOrder("11", "30");
  }

  @Test
  void changesAreWrittenByKeyAndDeletesAsTombstones() {
    TestTopic out = TestTopic.create(1);
    copyAccounts(out);
    assertThat(out.contents())
        .filteredOn(record -> !record.contains("'account':3"))
        .containsExactlyInAnyOrder(
            "0 {'account':1} {'amount':10}",
            "0 {'account':1} {'amount':11}",
            "0 {'account':2} {'amount':20}",
            "0 {'account':2} null");
  }

  @Test
  void aBufferWritesOnlyEachKeysLastChange() {
    TestTopic out = TestTopic.create(1);
    copyAccounts(
        out,
        "sink.buffer-flush.max-rows",
        "100",
        "sink.buffer-flush.interval",
        "1 h",
        "sink.delivery-guarantee",
        "exactly-once",
        "sink.transactional-id-prefix",
        out.name());
    assertThat(out.contents())
        .containsExactlyInAnyOrder(
            "0 {'account':1} {'amount':11}",
            "0 {'account':2} null",
            "0 {'account':3} {'amount':30}");
  }

  @Test
  void aBufferIsWrittenAtItsInterval() throws Exception {
    TestTopic out = TestTopic.create(1);
    Sql sql = ACCOUNTS.declare(Sql.streaming(), COLUMNS, "key.format", "json");
    out.declareAs(
        "o",
        sql,
        COLUMNS,
        "key.format",
        "json",
        "sink.buffer-flush.max-rows",
        "100",
        "sink.buffer-flush.interval",
        "50 ms");
    JobClient job =
        sql.tables().executeSql("INSERT INTO o SELECT * FROM t").getJobClient().orElseThrow();
    try {
      CommonTestUtils.waitUntilCondition(() -> out.contents().size() >= 3);
      assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
    } finally {
      job.cancel().get();
    }
  }

  private static void copyAccounts(TestTopic out, String... options) {
    Sql sql =
        ACCOUNTS.declare(
            Sql.streaming(), COLUMNS, "key.format", "json", "scan.bounded.mode", "latest-offset");
    String[] all =
        Stream.concat(
                Stream.of("key.format", "json", "value.fields-include", "EXCEPT_KEY"),
                Stream.of(options))
            .toArray(String[]::new);
    out.declareAs("o", sql, COLUMNS, all).run("INSERT INTO o SELECT * FROM t");
  }
}
