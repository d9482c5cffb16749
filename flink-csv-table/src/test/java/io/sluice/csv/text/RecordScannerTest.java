package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import io.sluice.csv.Csv;
import io.sluice.csv.options.Syntax;
import io.sluice.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordScannerTest {
  private static final Syntax USUAL = new Syntax(",", "", "\"", "", "#", 1 << 20);

  @TempDir java.nio.file.Path folder;

  @Test
  void findsTheCellsAndLinesThatFastCsvFindsInBlocksOfAnySize() throws IOException {
    for (int seed = 0; seed < 1000; seed++) {
      RandomData data = new RandomData(seed);
      String text = wellFormed(data);
      List<String> expected =
          CsvReader.builder()
              .commentStrategy(CommentStrategy.SKIP)
              .skipEmptyLines(false)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .ofCsvRecord(text)
              .stream()
              .map(record -> record.getStartingLineNumber() + ":" + record.getFields())
              .toList();

      List<String> found = new ArrayList<>();
      Block block = new Block();
      Cell cell = new Cell(USUAL, null);
      InputStream in = new ByteArrayInputStream(text.getBytes(UTF_8));
      try (RecordScanner scanner =
          new RecordScanner(in, 0, USUAL, 1 + data.random().nextInt(300))) {
        while (scanner.advance(block)) {
          block.requireUtf8();
          List<String> cells =
              IntStream.range(0, block.cellCount())
                  .mapToObj(i -> cell.text(block, i, 1000))
                  .toList();
          found.add(block.linesBefore() + 1 + ":" + cells);
        }
      }
      assertThat(found).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void theBoundaryFromEveryOffsetIsThatOfTheSequentialScanEvenInTextThatMisleads()
      throws IOException {
    List<String> pieces =
        List.of(
            "\"", "\"", "\"\"", ",", ",", "\n", "\n", "\r\n", "\r", "a", " ", "#", "\\", "\",\"",
            "\"\n\"", "$", "=", "\\\"");
    List<Syntax> syntaxes =
        List.of(
            USUAL,
            new Syntax(",", "", "\"", "\\", "", 1 << 20),
            new Syntax(",,", "$\n", "\"", "\\", "#", 1 << 20),
            USUAL.withBackslashQuotes(),
            USUAL.linesOnly());
    int checked = 0;
    for (int seed = 0; seed < 300; seed++) {
      RandomData data = new RandomData(seed);
      Syntax syntax = data.pick(syntaxes);
      String text =
          Stream.generate(() -> data.pick(pieces)).limit(60).collect(Collectors.joining());
      FileText file =
          new FileText(new Path(Csv.save(folder.resolve("a.csv"), text).toUri()), "UTF-8");
      TreeSet<Long> starts = new TreeSet<>(List.of(Long.MAX_VALUE));
      Block block = new Block();
      try (RecordScanner scanner = file.scan(0, syntax)) {
        while (scanner.advance(block)) {
          starts.add(block.offset());
        }
      } catch (MalformedText unclosed) {
        continue;
      }
      checked++;
      for (long target = 1; target < text.length(); target++) {
        long distance = 2 + data.random().nextInt(12);
        assertThat(RecordBoundary.firstFrom(file, syntax, 0, target, distance))
            .as("seed %d at %d", seed, target)
            .isEqualTo(starts.ceiling(target));
      }
    }
    assertThat(checked).isGreaterThan(100);
  }

  private static String wellFormed(RandomData data) {
    StringBuilder text = new StringBuilder();
    for (int line = data.random().nextInt(20); line > 0; line--) {
      if (data.random().nextInt(10) == 0) {
        text.append("# a \"comment");
      } else {
        for (int cell = data.random().nextInt(data.pick(List.of(4, 4, 150))); cell >= 0; cell--) {
          String content = data.text();
          boolean quoted =
              content.matches("(?s)( *=?\".*|.*[,\r\n].*)") || data.random().nextInt(8) == 0;
          text.append(quoted ? '"' + content.replace("\"", "\"\"") + '"' : content)
              .append(cell > 0 ? "," : "");
        }
      }
      text.append(
          line == 1 && data.random().nextBoolean() ? "" : data.pick(List.of("\n", "\r\n", "\r")));
    }
    return text.toString();
  }
}
