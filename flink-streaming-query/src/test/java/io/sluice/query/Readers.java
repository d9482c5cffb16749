package io.sluice.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the sinks' output back with other code than wrote it, as lines such as {@code a, 1}. */
final class Readers {
  private Readers() {}

  static List<Path> visibleFiles(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.getFileName().toString().startsWith(".")).sorted().toList();
    }
  }

  static List<String> read(SinkType sink, Path folder) throws Exception {
    List<String> rows = new ArrayList<>();
    for (Path file : visibleFiles(folder)) {
      rows.addAll(
          switch (sink) {
            case TEXT -> Files.readAllLines(file);
            case ORC -> orc(file);
            default -> duckDb("SELECT * FROM '" + file + "'");
          });
    }
    return rows;
  }

  static List<String> duckDb(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection duck =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        ResultSet result = duck.createStatement().executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  private static List<String> orc(Path file) throws IOException {
    return OrcRows.read(file).stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(", ")))
        .toList();
  }

  /** The rows of a table drawn on the console. */
  static List<String> table(String drawn) {
    return drawn
        .lines()
        .filter(line -> line.startsWith("|"))
        .skip(1)
        .map(line -> line.substring(1, line.length() - 1).strip().replaceAll(" *\\| ", ", "))
        .toList();
  }

  /** A topic's committed records as {@code key=value}. */
  static List<String> topic(String topic) {
    return Orders.KAFKA.records(topic).stream()
        .map(record -> text(record.key()) + "=" + text(record.value()))
        .toList();
  }

  private static String text(byte[] bytes) {
    return bytes == null ? "null" : new String(bytes, UTF_8).replace("\"", "");
  }
}
