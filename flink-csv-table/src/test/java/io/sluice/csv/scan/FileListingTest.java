package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.csv.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileListingTest {
  @TempDir java.nio.file.Path folder;

  @BeforeEach
  void saveFiles() {
    Stream.of(
            "a.csv",
            "b 1.csv",
            "c[1].csv",
            "d.txt",
            "x/e.csv",
            "x/y/f.csv",
            "_k=1/g.csv",
            "q [2]/h.csv",
            "_SUCCESS",
            ".a.csv.crc",
            "~$a.csv",
            "_tmp/i.csv")
        .forEach(name -> Csv.save(folder.resolve(name), "1"));
  }

  @Test
  void aFolderIsReadWithItsSubfoldersButNotItsHiddenFiles() throws IOException {
    assertThat(list("", null))
        .containsExactly(
            "g.csv", "a.csv", "b 1.csv", "c[1].csv", "d.txt", "h.csv", "e.csv", "f.csv");
    assertThat(list("", ".*\\.txt")).containsExactly("d.txt");
  }

  @Test
  void aGlobMatchesLevelByLevel() throws IOException {
    assertThat(list("*.csv", null)).containsExactly("a.csv", "b 1.csv", "c[1].csv");
    assertThat(list("{a,d}.???", null)).containsExactly("a.csv", "d.txt");
    assertThat(list("[x-z]/*.csv", null)).containsExactly("e.csv");
    assertThat(list("x/**/*.csv", null)).containsExactly("e.csv", "f.csv");
    assertThat(list("x*", null)).containsExactly("e.csv", "f.csv");
  }

  @Test
  void aNameThatExistsIsNoGlob() throws IOException {
    assertThat(list("c[1].csv", null)).containsExactly("c[1].csv");
    assertThat(list("q [2]/*.csv", null)).containsExactly("h.csv");
    assertThat(list("_SUCCESS", null)).containsExactly("_SUCCESS");
  }

  @Test
  void aPathThatGivesNoFileIsAnErrorButAnEmptyFolderIsNot() throws IOException {
    Csv table = new Csv(folder, "n INT");
    assertThatThrownBy(() -> table.readPath(folder.resolve("nowhere")))
        .hasMessageContainingAll("does not exist", "nowhere");
    assertThatThrownBy(() -> table.readPath(folder.resolve("*.tsv")))
        .hasMessageContaining("No file matches");
    assertThatThrownBy(() -> table.readPath(folder.resolve("a[1.csv")))
        .hasMessageContaining("a[1.csv");
    assertThat(table.readPath(Files.createDirectory(folder.resolve("empty")))).isEmpty();
  }

  @Test
  void foldersGiveTheColumnsThatAFileLacks() {
    Csv.save(folder.resolve("t/day=2024-03-15/shop=a%2Fb+%C3%BC/1.csv"), "n\n1\n");
    Csv.save(folder.resolve("t/day=__HIVE_DEFAULT_PARTITION__/Shop=5%/1.csv"), "2\n");
    Csv.save(folder.resolve("t/day=__HIVE_DEFAULT_PARTITION__/shop=x/1.csv"), "shop,n\nown,3\n");
    assertThat(new Csv(folder, "n INT, `day` DATE, shop STRING").readPath(folder.resolve("t")))
        .containsExactly("1|2024-03-15|a/b+\u00FC", "2|null|5%", "3|null|own");
  }

  private List<String> list(String path, String pattern) throws IOException {
    return new FileListing(new Path(folder + "/" + path), pattern)
        .list().stream().map(file -> file.getPath().getName()).toList();
  }
}
