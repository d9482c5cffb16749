package io.sluice.cli;

import io.sluice.script.SqlScript;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.configuration.Configuration;

/** A session as {@code sql} opens it, whose output and notices are kept. */
final class TestSession implements AutoCloseable {
  final Workspace workspace = new Workspace();
  final List<String> notices = new CopyOnWriteArrayList<>();
  final SqlSession session;

  TestSession(Configuration settings, Map<String, Map<String, String>> catalogs) throws Exception {
    useShippedSettings();
    session = SqlSession.open(workspace, settings, catalogs, notices::add);
  }

  /** As bin/sluice does. */
  static void useShippedSettings() {
    Path root = Path.of(System.getProperty("sluice.root"));
    System.setProperty("sluice.conf", root + "/flink-sql-gateway-conf/src/main/resources");
  }

  String run(String script) {
    notices.clear();
    StringWriter text = new StringWriter();
    ScriptRunner.run(SqlScript.split(script), session, new PrintWriter(text));
    return text.toString();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
