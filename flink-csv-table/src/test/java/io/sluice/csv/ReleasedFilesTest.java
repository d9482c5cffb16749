package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the sink of 0.1.0 wrote read back with the same table. Never write them anew. */
class ReleasedFilesTest {
  private static final List<String> TEXTS =
      List.of(
          "+4930123",
          "-12.5",
          "'-1",
          "=1+1",
          "=\"007\"",
          "NA",
          "null",
          " Leeds",
          "C:\\temp\\new",
          "say \\\"hi\\\",",
          "a\tb\nc",
          "# note",
          "[draft]",
          "Total");

  @TempDir Path folder;

  @Test
  void oneElementThatLooksLikeAListOrANullStaysOne() throws Exception {
    List<List<?>> arrays = new ArrayList<>();
    Path parts = Path.of(getClass().getResource("/written-by-0.1.0/parts").toURI());
    try (Stream<Path> files = Files.list(parts)) {
      for (Path part : files.toList()) {
        new Csv(folder, "l ARRAY<STRING>")
            .values(part)
            .forEach(row -> arrays.add((List<?>) row.get(0)));
      }
    }
    assertThat(arrays).contains(List.of("{a,b}"), List.of("[1]"), List.of("\\N"));
  }

  @ParameterizedTest
  @CsvSource({
    "default, csv.header auto",
    "no-header, csv.header false",
    "formulas, csv.escape-formulas false",
    "escaped, csv.escape-character \\",
    "unquoted, csv.escape-character \\ csv.disable-quote-character true csv.escape-formulas false"
  })
  void readBackUnchanged(String name, String options) throws URISyntaxException {
    Path file = Path.of(getClass().getResource("/written-by-0.1.0/" + name + ".csv").toURI());
    assertThat(
            new Csv(folder, "s STRING, t STRING, a ARRAY<STRING>", options.split(" "))
                .readPath(file))
        .isEqualTo(TEXTS.stream().map(text -> "%s|%s|[%s]".formatted(text, text, text)).toList());
  }
}
