package io.sluice.cli;

import static org.apache.flink.configuration.ExecutionOptions.RUNTIME_MODE;

import io.sluice.kafka.catalog.KafkaCatalogFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.gateway.api.operation.OperationHandle;
import org.apache.flink.table.gateway.service.result.ResultFetcher;
import org.apache.flink.table.gateway.service.session.Session;
import org.apache.flink.util.ExceptionUtils;

/**
 * One user's SQL session on a cluster of its own. Unless the user sets a runtime mode, a statement
 * runs in batch mode, or in streaming mode if it reads a table with no end.
 */
final class SqlSession {
  private static final String NEEDS_STREAMING = "Querying an unbounded table";

  private final LocalFlink flink;
  private final Session session;
  private final DroppedRowsWatch dropped;

  /** BEGIN STATEMENT SET and the INSERTs after it, while one is open. */
  private final List<String> statementSet = new ArrayList<>();

  private Configuration lastMode = new Configuration();

  private SqlSession(LocalFlink flink, Session session, DroppedRowsWatch dropped) {
    this.flink = flink;
    this.session = session;
    this.dropped = dropped;
  }

  /** The counts of late rows and bad records go to {@code notices}, a line at a time. */
  static SqlSession open(
      Workspace workspace,
      Configuration settings,
      Map<String, Map<String, String>> catalogs,
      Consumer<String> notices)
      throws Exception {
    Configuration overrides = settings.clone();
    // The cluster ends with the command, and the user is there to see an error at once.
    overrides.setString("table.dml-sync", "true");
    overrides.setString("restart-strategy.type", "none");
    overrides.setString("sql-gateway.session.idle-timeout", "0");
    // A stream that is joined to a snapshot would never see an update.
    overrides.set(KafkaCatalogFactory.STREAM_TOPICS, true);
    CompletableFuture<Void> planner =
        CompletableFuture.runAsync(SqlSession::loadPlanner, task -> new Thread(task).start());
    LocalFlink flink = LocalFlink.start(workspace, overrides);
    planner.join();
    CatalogSessions sessions = new CatalogSessions(flink.context(), catalogs);
    sessions.start();
    Session session = sessions.open();
    workspace.add(sessions::stop);
    workspace.add(session);
    return new SqlSession(flink, session, workspace.add(flink.watchDroppedRows(notices)));
  }

  /** Runs a statement. An INSERT runs to its end; a query's rows are fetched from the result. */
  Result execute(String statement) {
    if (session.getSessionConfig().containsKey(RUNTIME_MODE.key())) {
      return execute(statement, new Configuration());
    }
    if (!isInStatementSet()) {
      statementSet.clear();
    } else if (lastMode.get(RUNTIME_MODE) == RuntimeExecutionMode.STREAMING) {
      return execute(statement, lastMode);
    }
    try {
      Result result = execute(statement, mode(RuntimeExecutionMode.BATCH));
      statementSet.add(statement);
      return result;
    } catch (RuntimeException e) {
      if (ExceptionUtils.findThrowableWithMessage(e, NEEDS_STREAMING).isEmpty()) {
        throw e;
      }
      if (isInStatementSet()) {
        // A set is one job, and its earlier INSERTs were planned as batch.
        session.createExecutor().getSessionContext().disableStatementSet();
        statementSet.forEach(
            earlier -> execute(earlier, mode(RuntimeExecutionMode.STREAMING)).close());
      }
      return execute(statement, mode(RuntimeExecutionMode.STREAMING));
    }
  }

  /** The session's settings, with the runtime mode of the last statement. */
  Configuration settings() {
    Configuration settings = lastMode.clone();
    settings.addAll(Configuration.fromMap(session.getSessionConfig()));
    return settings;
  }

  boolean isInStatementSet() {
    return session.createExecutor().getSessionContext().isStatementSetState();
  }

  List<String> complete(String statement, int position) {
    return List.of(
        session
            .createExecutor()
            .getTableEnvironment()
            .getParser()
            .getCompletionHints(statement, position));
  }

  private Result execute(String statement, Configuration mode) {
    lastMode = mode;
    Instant start = Instant.now();
    try {
      ResultFetcher fetcher =
          session.createExecutor(mode).executeStatement(OperationHandle.create(), statement);
      return new Result(
          fetcher,
          settings().get(RUNTIME_MODE) == RuntimeExecutionMode.STREAMING,
          dropped::reportEnded);
    } catch (RuntimeException e) {
      // Ctrl-C only ends the wait for an INSERT, whose job would go on unseen.
      flink.cancelJobsStartedSince(start);
      dropped.reportEnded();
      throw e;
    }
  }

  /** Loading the planner takes as long as starting the cluster, so the two go side by side. */
  private static void loadPlanner() {
    TableEnvironment.create(EnvironmentSettings.inBatchMode()).explainSql("SELECT 1");
  }

  private static Configuration mode(RuntimeExecutionMode mode) {
    return new Configuration().set(RUNTIME_MODE, mode);
  }
}
