package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

/** Behind a slow query, the fetcher's thread converts most records, and the task's the others. */
class BackPressureTest {
  private static final int RECORDS = 2000;
  private static final TestTopic TOPIC = TestTopic.create(1);

  static {
    KAFKA.send(
        IntStream.range(0, RECORDS)
            .mapToObj(id -> TOPIC.record(0, 1000L + id, null, value(id)))
            .toList());
  }

  /** Passes a number on, after a pause. */
  public static final class Slowly extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Integer eval(Integer number) {
      LockSupport.parkNanos(100_000);
      return number;
    }
  }

  @Test
  void rowsKeepTheirOrderTheirMetadataAndTheirFaults() {
    Sql sql = declare();
    List<String> expected =
        IntStream.range(0, RECORDS)
            .filter(id -> id % 100 != 13)
            .mapToObj(id -> "%d, %s, %d".formatted(id, id % 100 == 57 ? null : id % 10, id))
            .toList();

    assertThat(sql.lines("SELECT slowly(id), qty, _offset FROM t")).isEqualTo(expected);
    assertThat(sql.sourceCounter("numBrokenRecords")).isEqualTo(RECORDS / 100);
    assertThat(sql.sourceCounter("numRecordsWithBadValue")).isEqualTo(RECORDS / 100);
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(RECORDS);
  }

  @Test
  void aPushedFilterAndALimitHold() {
    Sql sql = declare();

    assertThat(sql.lines("SELECT slowly(id) FROM t WHERE qty = 4"))
        .isEqualTo(IntStream.range(0, RECORDS / 10).mapToObj(n -> "" + (n * 10 + 4)).toList());
    assertThat(sql.lines("SELECT slowly(id) FROM t LIMIT 495")).hasSize(495).endsWith("499");
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(500);
  }

  private static String value(int id) {
    return switch (id % 100) {
      case 13 -> "{'id':";
      case 57 -> "{'id':%d,'qty':'many'}".formatted(id);
      case 71 -> "[{'id':%d,'qty':1}]".formatted(id);
      default -> "{'id':%d,'qty':%d}".formatted(id, id % 10);
    };
  }

  private static Sql declare() {
    Sql sql = Sql.batch();
    sql.tables().createTemporaryFunction("slowly", Slowly.class);
    return TOPIC.declare(
        sql,
        "id INT, qty INT, _offset BIGINT METADATA FROM 'offset' VIRTUAL",
        "scan.on-error",
        "null",
        "properties.max.poll.records",
        "25");
  }
}
