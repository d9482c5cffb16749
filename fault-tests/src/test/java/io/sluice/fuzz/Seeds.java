package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Writes a target's seeds into a folder: the arguments are the target and the folder. */
public final class Seeds {
  private Seeds() {}

  public static void main(String[] args) throws IOException {
    List<byte[]> seeds =
        switch (args[0]) {
          case "Text" -> TextTarget.seeds();
          case "Json" -> JsonTarget.seeds();
          case "Avro" -> AvroTarget.seeds();
          case "Csv" -> CsvTarget.seeds();
          default -> throw new IllegalArgumentException("There is no target " + args[0]);
        };
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(args[1], "seed-" + i), seeds.get(i));
    }
  }

  static List<byte[]> utf8(String... texts) {
    return Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toList();
  }
}
