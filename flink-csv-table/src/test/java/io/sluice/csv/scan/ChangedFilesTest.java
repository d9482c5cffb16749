package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.Csv;
import io.sluice.csv.read.RawRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reader does with a file that is not as it was listed. */
class ChangedFilesTest {
  private static final long SAVED = 1_700_000_000_123L;

  @TempDir Path folder;
  private ScanSpec spec;

  @BeforeEach
  void declare() {
    spec = new Csv(folder, "n INT").spec(folder);
  }

  @Test
  void aFileThatWasReplacedByOneOfTheSameSizeIsNotResumed() throws IOException {
    FileSourceSplit partRead =
        save("1\n2\n", SAVED).updateWithCheckpointedPosition(new CheckpointedPosition(2, 0));
    assertThat(rest(fetcher(partRead))).containsExactly("2");

    save("3\n4\n", SAVED + 1);
    assertThatThrownBy(() -> rest(fetcher(partRead)))
        .hasMessageContainingAll("FILE_CHANGED", "a.csv", "20.123Z", "20.124Z");

    save("1\n2\n", SAVED / 1000 * 1000);
    assertThat(rest(fetcher(partRead))).as("put back from an archive").containsExactly("2");
  }

  @Test
  void aWholeFileMayBeAnotherCopyButNotOneThatHasGrown() throws IOException {
    FileSourceSplit listed = save("1\n", SAVED);
    save("1\n", SAVED + 5000);
    assertThat(rest(fetcher(listed))).containsExactly("1");

    save("1\n2\n", SAVED);
    assertThatThrownBy(() -> rest(fetcher(listed))).hasMessageContaining("since it was listed");
    spec = new Csv(folder, "n INT", "scan.fail-on-data-loss", "false").spec(folder);
    assertThat(rest(fetcher(listed))).containsExactly("1", "2");
  }

  @Test
  void aFileMayBeRemovedWhileItIsReadButNotChanged() throws IOException {
    String text = "1234567\n".repeat(500_000);
    BlockFetcher changed = fetcher(save(text, SAVED));
    changed.fetch();
    FileSourceSplit again = save(text, SAVED + 1);
    assertThatThrownBy(() -> rest(changed)).hasMessageContaining("while it was read");

    BlockFetcher removed = fetcher(again);
    int first = texts(removed.fetch()).size();
    Files.delete(folder.resolve("a.csv"));
    assertThat(rest(removed).size()).isEqualTo(500_000 - first);
  }

  private FileSourceSplit save(String text, long millis) throws IOException {
    Files.setLastModifiedTime(Csv.save(folder.resolve("a.csv"), text), FileTime.fromMillis(millis));
    return spec.wholeFiles(ScanPlan.of(spec.table().type()), true).get(0);
  }

  private BlockFetcher fetcher(FileSourceSplit split) {
    BlockFetcher fetcher = new BlockFetcher(spec, false);
    fetcher.handleSplitsChanges(new SplitsAddition<>(List.of(split)));
    return fetcher;
  }

  private static List<String> rest(BlockFetcher fetcher) throws IOException {
    List<String> all = new ArrayList<>();
    RecordsWithSplitIds<RawRecord> block;
    do {
      block = fetcher.fetch();
      all.addAll(texts(block));
    } while (block.finishedSplits().isEmpty());
    return all;
  }

  private static List<String> texts(RecordsWithSplitIds<RawRecord> block) {
    List<String> texts = new ArrayList<>();
    while (block.nextSplit() != null) {
      for (RawRecord record = block.nextRecordFromSplit();
          record != null;
          record = block.nextRecordFromSplit()) {
        texts.add(record.text());
      }
    }
    return texts;
  }
}
