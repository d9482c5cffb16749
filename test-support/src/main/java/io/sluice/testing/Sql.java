package io.sluice.testing;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/** A SQL session on the shared cluster: UTC, parallelism 1 and no restarts, unless set. */
public final class Sql {
  private final StreamExecutionEnvironment streams;
  private final StreamTableEnvironment tables;
  private JobID lastJob = new JobID();

  private Sql(String mode, String... settings) {
    Map<String, String> all = new HashMap<>();
    all.put("execution.runtime-mode", mode);
    all.put("parallelism.default", "1");
    all.put("table.local-time-zone", "UTC");
    all.put("restart-strategy.type", "none");
    for (int i = 0; i < settings.length; i += 2) {
      all.put(settings[i], settings[i + 1]);
    }
    Configuration config = Configuration.fromMap(all);
    streams = SharedCluster.environment(config);
    tables =
        StreamTableEnvironment.create(
            streams, EnvironmentSettings.newInstance().withConfiguration(config).build());
  }

  /** A batch session, with settings as key, value, key, value. */
  public static Sql batch(String... settings) {
    return new Sql("batch", settings);
  }

  /** A streaming session, with settings as key, value, key, value. */
  public static Sql streaming(String... settings) {
    return new Sql("streaming", settings);
  }

  public StreamExecutionEnvironment streams() {
    return streams;
  }

  public StreamTableEnvironment tables() {
    return tables;
  }

  /** Runs a statement, as a {@link String#format} template if there are arguments, to its end. */
  public Sql run(String statement, Object... arguments) {
    try {
      execute(arguments.length == 0 ? statement : statement.formatted(arguments)).await();
    } catch (Exception e) {
      throw new IllegalStateException("The statement failed", e);
    }
    return this;
  }

  /** The query's final rows, once retractions and deletes are applied. */
  public List<Row> rows(String query) {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterator<Row> changes = execute(query).collect()) {
      while (changes.hasNext()) {
        Row row = changes.next();
        boolean adds = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
        row.setKind(RowKind.INSERT);
        if (adds) {
          rows.add(row);
        } else {
          rows.remove(row);
        }
      }
    } catch (Exception e) {
      throw new IllegalStateException("The query failed", e);
    }
    return rows;
  }

  /** The query's final rows as text, such as {@code 1, pen, null}. */
  public List<String> lines(String query) {
    return rows(query).stream().map(Sql::line).toList();
  }

  /** The messages of a statement that must fail, without Flink's echo of the table's options. */
  public String error(String statement) {
    Throwable error = catchThrowable(() -> rows(statement));
    if (error == null) {
      throw new AssertionError("Expected an error from: " + statement);
    }
    List<String> messages = new ArrayList<>();
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      messages.add(String.valueOf(cause.getMessage()).replaceAll("(?s)Table options are:.*", ""));
    }
    return String.join("\n", messages);
  }

  public String explain(String query) {
    return tables.explainSql(query);
  }

  /** A counter of the last job's sources, such as {@code numRecordsIn}. */
  public long sourceCounter(String name) {
    return SharedCluster.sourceCounter(lastJob, name);
  }

  /** The first rows of a query that does not end, as {@link #lines} gives them. */
  public List<String> firstLines(String query, int count) {
    List<String> lines = new ArrayList<>();
    try (CloseableIterator<Row> changes = execute(query).collect()) {
      while (lines.size() < count) {
        lines.add(line(changes.next()));
      }
    } catch (Exception e) {
      throw new IllegalStateException("The query failed", e);
    }
    return lines;
  }

  private TableResult execute(String statement) {
    TableResult result = tables.executeSql(statement);
    result.getJobClient().ifPresent(job -> lastJob = job.getJobID());
    return result;
  }

  private static String line(Row row) {
    String text = row.toString();
    return text.substring("+I[".length(), text.length() - 1);
  }
}
