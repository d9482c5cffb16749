package io.sluice.benchmarks.job;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/**
 * A job in SQL.
 *
 * @param config Flink's settings, over those of {@link Cluster}
 * @param statements the last is an INSERT, or a query whose rows go to {@link Tally}
 */
public record Job(Map<String, String> config, List<String> statements, Tally.Look look)
    implements Serializable {
  public static final Map<String, String> STREAMING = Map.of("execution.runtime-mode", "streaming");
  public static final Map<String, String> CHECKPOINTED =
      Map.of("execution.runtime-mode", "streaming", "execution.checkpointing.interval", "1 s");

  /** Something that runs jobs. */
  public interface Engine {
    Outcome run(Job job) throws Exception;
  }

  /** Plans and submits the job. */
  public TableResult start(TableEnvironment tables) {
    int last = statements.size() - 1;
    statements.subList(0, last).forEach(tables::executeSql);
    String query = statements.get(last);
    return query.startsWith("INSERT")
        ? tables.executeSql(query)
        : Tally.insert(tables.sqlQuery(query));
  }
}
