package io.sluice.csv.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.Csv;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.text.Block;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.core.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is read in pieces, or from a checkpoint's position, gives the sequential result. */
class SplitTest {
  private static final String COLUMNS = "id INT, note STRING, price DOUBLE, due DATE";

  @TempDir java.nio.file.Path folder;

  @Test
  void tinySplitsGiveTheSameRowsAndLines() {
    for (int seed = 0; seed < 20; seed++) {
      RandomData data = new RandomData(seed);
      String text = file(data, 1500);
      List<String> sequential = new Csv(folder, COLUMNS).withLines().read(text);
      assertThat(sequential).hasSize(1501);
      String size = String.valueOf(200 + data.random().nextInt(9000));
      assertThat(new Csv(folder, COLUMNS, "scan.split-size", size).withLines().read(text))
          .as("seed %d", seed)
          .isEqualTo(sequential);
    }
  }

  @Test
  void splitsOfOneByteGiveTheSameRows() {
    String text = "\uFEFF" + file(new RandomData(1), 8);
    assertThat(new Csv(folder, COLUMNS, "scan.split-size", "1").withLines().read(text))
        .isEqualTo(new Csv(folder, COLUMNS).withLines().read(text));
  }

  @Test
  void aLongCellThatLooksLikeRecordsStaysOneCell() {
    String text = "1,\"" + "2,fake,1,\n".repeat(30_000) + "\",1,\n3,real,1,\n";
    assertThat(new Csv(folder, COLUMNS, "scan.split-size", "20 kb").only(0).withLines().read(text))
        .containsExactly("1|1", "3|30002");
  }

  @Test
  void anErrorInALateSplitNamesItsLine() {
    String text = "1,\"a\nb\",1,\n".repeat(10_000);
    Csv table = new Csv(folder, COLUMNS, "scan.split-size", "20 kb");
    assertThat(table.error(text + "x,a,1,\n")).contains("line 20001", "'id'");
    assertThat(table.error(text + "1,\"a,1,\n")).contains("line 20001", "UNCLOSED_QUOTE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.csv.gz", "utf16.csv"})
  void aRestoredRangeGoesOnAfterItsLastRecord(String name) throws IOException {
    String text = file(new RandomData(3), 4000);
    java.nio.file.Path path =
        Csv.save(
            folder.resolve(name),
            text.getBytes(name.startsWith("utf16") ? StandardCharsets.UTF_16 : UTF_8));
    ScanSpec spec = new Csv(folder, COLUMNS).spec(path);
    FileSourceSplit split = spec.wholeFiles(ScanPlan.of(spec.table().type()), true).get(0);
    List<Long> positions = new ArrayList<>();
    List<String> all = records(spec, split, positions);
    for (int done : new int[] {0, 1, 3000, all.size() - 1}) {
      FileSourceSplit restored =
          split.updateWithCheckpointedPosition(new CheckpointedPosition(positions.get(done), 0));
      assertThat(records(spec, restored, new ArrayList<>()))
          .isEqualTo(all.subList(done + 1, all.size()));
    }
  }

  @Test
  void onlyALargePlainFileIsCutAndOnlyForSeveralReaders() {
    ScanSpec spec = new Csv(folder, COLUMNS).spec(folder);
    assertThat(spec.cut(List.of(whole("a.csv", 1L << 30)), 1)).hasSize(1);
    assertThat(spec.cut(List.of(whole("a.csv", 1L << 30)), 2)).hasSize(8);
    assertThat(spec.cut(List.of(whole("a.csv", 1 << 20), whole("b.csv.gz", 1L << 30)), 2))
        .hasSize(2);
  }

  private static FileSourceSplit whole(String name, long size) {
    return new FileSourceSplit(name, new Path("/" + name), 0, size, 0, size);
  }

  private static List<String> records(ScanSpec spec, FileSourceSplit split, List<Long> positions)
      throws IOException {
    List<String> records = new ArrayList<>();
    try (FileRange range = new FileRange(new CsvFile(split.path(), spec.table()), split)) {
      RawRecord record = new RawRecord(range, new Block());
      while (range.fill(record.block())) {
        while (record.block().next()) {
          records.add(record.line() + ":" + record.text());
          positions.add(record.block().nextOffset());
        }
      }
    }
    return records;
  }

  /** Only the last row shows the decimal mark and the date order. */
  private static String file(RandomData data, int rows) {
    StringBuilder text = new StringBuilder("Report\n\nnote;id;price;due\n");
    List<String> notes =
        List.of(
            "\"a;1;1;\nb;2;2;\n\"",
            "\"\n\"",
            "\"\"",
            "12\" rule",
            "\"\"\"\r\n\"\"\"",
            "plain",
            "\";\"");
    for (int id = 0; id < rows; id++) {
      String row =
          data.random().nextInt(50) == 0
              ? ";;;"
              : data.pick(notes) + ";" + id + ";1.234;03/04/2024";
      text.append(row).append(data.pick(List.of("\n", "\r\n", "\n\n")));
    }
    return text + "last;0;1,5;25/04/2024\n;;;\n;;;\n";
  }
}
