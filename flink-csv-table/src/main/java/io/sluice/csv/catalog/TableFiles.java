package io.sluice.csv.catalog;

import io.sluice.csv.options.Compression;
import io.sluice.csv.scan.FileListing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The files behind one table of the catalog.
 *
 * @param pattern what tells them from the other files in their folder; null if there are none
 */
record TableFiles(Path path, boolean isFolder, @Nullable String pattern, List<FileStatus> files) {
  private static final String COMPRESSED = "(\\.(gz|bz2|zst))?";
  private static final String SURELY_CSV = "(?i).*\\.(csv|tsv|psv|tab)" + COMPRESSED;

  /** Also Excel's Unicode text, and the parts that Flink's own sink names without an extension. */
  private static final String PERHAPS_CSV = "(?i).*(\\.(txt|dat)|/part-[^/.]*)" + COMPRESSED;

  private static final Pattern ANY_CSV = Pattern.compile(SURELY_CSV + "|" + PERHAPS_CSV);
  private static final int DEEPEST_SEARCH = 8;

  /** Where two entries have one short name, the later one goes by its whole name. */
  static Map<String, FileStatus> byTableName(FileSystem system, Path folder) throws IOException {
    List<FileStatus> entries = new ArrayList<>(FileListing.visibleEntries(system, folder));
    entries.sort(
        Comparator.comparing((FileStatus entry) -> !entry.isDir())
            .thenComparing(entry -> entry.getPath().getName()));
    Map<String, FileStatus> tables = new TreeMap<>();
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      String shortName =
          entry.isDir() ? name : Compression.plainName(name).replaceFirst("\\.[^.]*$", "");
      if (holdsCsv(system, entry, 0)) {
        tables.putIfAbsent(tables.containsKey(shortName) ? name : shortName, entry);
      }
    }
    return tables;
  }

  static TableFiles of(FileStatus entry) throws IOException {
    Path path = entry.getPath();
    List<FileStatus> all = new FileListing(path, null).list();
    for (String pattern : List.of(SURELY_CSV, PERHAPS_CSV)) {
      Predicate<String> matches = Pattern.compile(pattern).asMatchPredicate();
      List<FileStatus> files =
          all.stream().filter(file -> matches.test(file.getPath().getPath())).toList();
      if (!files.isEmpty()) {
        // Rows that are inserted later go to .csv files, which must then be read too.
        String kept = pattern.equals(SURELY_CSV) ? pattern : ANY_CSV.pattern();
        return new TableFiles(path, entry.isDir(), files.size() == all.size() ? null : kept, files);
      }
    }
    throw new FileNotFoundException("There is no CSV file in " + path);
  }

  long fingerprint() {
    long hash = 0;
    for (FileStatus file : files) {
      hash =
          ((hash * 31 + file.getPath().hashCode()) * 31 + file.getLen()) * 31
              + file.getModificationTime();
    }
    return hash;
  }

  private static boolean holdsCsv(FileSystem system, FileStatus entry, int depth) {
    if (!entry.isDir()) {
      return ANY_CSV.matcher(entry.getPath().getPath()).matches();
    }
    try {
      return depth < DEEPEST_SEARCH
          && FileListing.visibleEntries(system, entry.getPath()).stream()
              .anyMatch(child -> holdsCsv(system, child, depth + 1));
    } catch (IOException e) {
      // A folder that cannot be read is no table, and must not hide the others.
      return false;
    }
  }
}
