package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.apache.flink.table.utils.EncodingUtils.escapeSingleQuotes;

import io.sluice.localkafka.LocalKafka;
import io.sluice.script.Catalogs;
import io.sluice.script.SqlScript;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Starts a Kafka broker and joins a JSON topic, an Avro topic and a CSV file.")
final class DemoCommand implements Callable<Integer> {
  @Option(names = "--shell", description = "Then stays in the SQL client, with the sample data.")
  private boolean shell;

  private final PrintWriter out = ScriptRunner.standardOutput();

  @Override
  public Integer call() throws Exception {
    try (Workspace workspace = new Workspace()) {
      say("Starting a Kafka broker and Flink...");
      LocalKafka kafka = workspace.add(LocalKafka.builder().requireLogin().start());
      Path files = Files.createDirectory(workspace.folder().resolve("files"));
      SqlSession session =
          SqlSession.open(
              workspace,
              new Configuration(),
              Catalogs.of(kafka.bootstrapServers(), loginOptions(kafka), files, Map.of()),
              System.err::println);

      say("Loading the topics orders (JSON) and customers (Avro), and products.csv...");
      load(kafka, files, session);

      String query = resource("join.sql");
      say("\n" + query);
      run(query, session);
      say("The topic revenue now holds:");
      run("SELECT * FROM revenue_topic ORDER BY revenue DESC", session);
      say("And the CSV file:");
      run("SELECT * FROM revenue_file ORDER BY revenue DESC", session);

      if (shell) {
        say(
            "\nThe broker is at %s, and its login is in %s."
                .formatted(kafka.bootstrapServers(), saveLogin(kafka, workspace)));
        say(resource("shell.txt"));
        Shell.open(session);
      }
    }
    return ExitCode.OK;
  }

  private void load(LocalKafka kafka, Path files, SqlSession session) throws IOException {
    for (String topic : new String[] {"orders", "customers", "revenue"}) {
      kafka.createTopic(topic, 1, Map.of());
    }
    kafka.send("orders", resource("orders.jsonl").split("\n"));
    Files.writeString(files.resolve("products.csv"), resource("products.csv"));
    run(
        resource("tables.sql")
            .replace("${brokers}", kafka.bootstrapServers())
            .replace(
                "${login}",
                loginOptions(kafka).entrySet().stream()
                    .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                    .collect(joining(", ")))
            .replace("${files}", escapeSingleQuotes(files.toString())),
        session);
  }

  private static Map<String, String> loginOptions(LocalKafka kafka) {
    return kafka.login().entrySet().stream()
        .collect(toMap(property -> "properties." + property.getKey(), Map.Entry::getValue));
  }

  /** For Kafka's own tools, and for {@code --kafka-config}. */
  private static Path saveLogin(LocalKafka kafka, Workspace workspace) throws IOException {
    return Files.write(
        workspace.folder().resolve("client.properties"),
        kafka.login().entrySet().stream()
            .map(property -> property.getKey() + "=" + property.getValue())
            .toList());
  }

  private void run(String script, SqlSession session) {
    ScriptRunner.run(SqlScript.split(script), session, out);
  }

  private void say(String text) {
    out.println(text);
    out.flush();
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = DemoCommand.class.getResourceAsStream("demo/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    }
  }
}
