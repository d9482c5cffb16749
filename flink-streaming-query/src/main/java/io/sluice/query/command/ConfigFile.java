package io.sluice.query.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads a YAML file into flat keys, such as {@code kafka.user}. Every value stays text. */
final class ConfigFile {
  private ConfigFile() {}

  static Map<String, String> read(Path file) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new IllegalArgumentException("Cannot read the configuration file " + file + ".");
    }
    try (InputStream in = Files.newInputStream(file)) {
      Optional<Node> document = new Compose(LoadSettings.builder().build()).composeInputStream(in);
      if (document.isPresent() && !(document.get() instanceof MappingNode)) {
        throw new IllegalArgumentException(file + " must be YAML, with lines such as 'sink: csv'.");
      }
      Map<String, String> flat = new LinkedHashMap<>();
      document.ifPresent(root -> flatten("", root, flat));
      return flat;
    } catch (MarkedYamlEngineException e) {
      // Its own message quotes the line, which may hold a password.
      throw new IllegalArgumentException(
          "%s, line %d: %s"
              .formatted(
                  file,
                  e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1),
                  e.getProblem()));
    }
  }

  private static void flatten(String key, Node value, Map<String, String> flat) {
    if (value instanceof MappingNode map && !map.isRecursive()) {
      for (NodeTuple entry : map.getValue()) {
        String name = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
        flatten(key.isEmpty() ? name : key + "." + name, entry.getValueNode(), flat);
      }
    } else if (!(value instanceof ScalarNode text) || flat.put(key, text.getValue()) != null) {
      throw new IllegalArgumentException("The setting '" + key + "' needs one value.");
    }
  }
}
