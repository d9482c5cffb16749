package io.sluice.script;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The file that {@code --kafka-config} names. */
@Internal
public final class ClientProperties {
  private ClientProperties() {}

  /** A Kafka client's properties, as {@code properties.*} options. */
  public static Map<String, String> asOptions(Path file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
    } catch (IOException e) {
      throw new IllegalArgumentException("Could not read " + file + " as UTF-8 properties", e);
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> "properties." + name, properties::getProperty));
  }
}
