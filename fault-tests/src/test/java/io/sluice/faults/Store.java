package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.table.api.TableEnvironment;

/** A topic or folder of numbered records, which the test writes and reads without Sluice. */
interface Store {
  /** The text of a record: quotes and a line end, so that a CSV split may begin inside a cell. */
  static String text(long id) {
    return "é \"" + id + "\",\n" + (id + 1);
  }

  /** The options of its table, in DDL. */
  String options();

  /** The further options of a scan that never ends. */
  String endless();

  /** The further options of a scan that ends at the records that are there. */
  String bounded();

  /** Stores the records from one number up to another, and returns once they are safe. */
  void append(long from, long to) throws Exception;

  /** The numbers of the committed records, whose texts it has checked. */
  List<Long> ids() throws Exception;

  /** Gives later records a place that was not there before. */
  void addPartition() throws Exception;

  default void declare(TableEnvironment session, String table, String more) {
    session.executeSql(
        "CREATE TABLE %s (id BIGINT NOT NULL, text STRING NOT NULL) WITH (%s%s)"
            .formatted(table, options(), more));
  }

  /** Fails unless it holds each number from one up to another just once. */
  default void requireExactly(long from, long to) throws Exception {
    Set<Long> lost =
        LongStream.range(from, to).boxed().collect(Collectors.toCollection(TreeSet::new));
    List<Long> surplus = ids().stream().filter(id -> !lost.remove(id)).toList();
    assertThat(lost).as("the lost records of " + this).isEmpty();
    assertThat(surplus).as("the repeated records of " + this).isEmpty();
  }

  static long checked(long id, String text) {
    if (!text.equals(text(id))) {
      throw new AssertionError("Record " + id + " has the text " + text);
    }
    return id;
  }
}
