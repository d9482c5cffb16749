package io.sluice.script;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The catalogs that {@code --kafka} and {@code --csv} stand for. */
@Internal
public final class Catalogs {
  public static final String KAFKA = "kafka";
  public static final String FILES = "files";

  private Catalogs() {}

  /**
   * The options of each catalog asked for, by its name. The first is the one to make current. They
   * are never spelt as SQL, so no text in them can become SQL.
   */
  public static Map<String, Map<String, String>> of(
      @Nullable String bootstrapServers,
      Map<String, String> kafkaOptions,
      @Nullable Path folder,
      Map<String, String> csvOptions) {
    Map<String, Map<String, String>> catalogs = new LinkedHashMap<>();
    if (bootstrapServers != null) {
      Map<String, String> options = new LinkedHashMap<>(kafkaOptions);
      options.put("type", "kafka");
      options.put("properties.bootstrap.servers", bootstrapServers);
      catalogs.put(KAFKA, options);
    }
    if (folder != null) {
      if (!Files.isDirectory(folder)) {
        throw new IllegalArgumentException(
            "--csv needs a folder, and "
                + folder
                + " is not one."
                + (Files.isRegularFile(folder) ? " Give the folder that holds it." : ""));
      }
      Map<String, String> options = new LinkedHashMap<>(csvOptions);
      if (options.put("type", "csv") != null
          || options.put("path", folder.toAbsolutePath().toString()) != null) {
        throw new IllegalArgumentException(
            "--csv sets the catalog's type and path. Leave them out of its options.");
      }
      catalogs.put(FILES, options);
    } else if (!csvOptions.isEmpty()) {
      throw new IllegalArgumentException(
          "The options %s are for the CSV catalog, which needs a folder: give --csv DIR."
              .formatted(csvOptions.keySet()));
    }
    return catalogs;
  }
}
