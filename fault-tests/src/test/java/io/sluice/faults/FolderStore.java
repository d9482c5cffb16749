package io.sluice.faults;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** A folder of CSV files. */
final class FolderStore implements Store {
  private final Path folder;
  private final String pathInDdl;
  private volatile int partition;

  FolderStore(Path folder) throws IOException {
    this(folder, folder.toString());
  }

  FolderStore(Path folder, String pathInDdl) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.pathInDdl = pathInDdl;
  }

  @Override
  public String options() {
    return "'connector' = 'csv-table', 'path' = '%s', 'scan.on-error' = 'skip', 'scan.split-size' = '4 kb'"
        .formatted(pathInDdl);
  }

  @Override
  public String endless() {
    return ", 'source.monitor-interval' = '100 ms'";
  }

  @Override
  public String bounded() {
    return "";
  }

  @Override
  public void append(long from, long to) throws IOException {
    Path parent = Files.createDirectories(folder.resolve("part=" + partition));
    Path hidden = parent.resolve(".next");
    try (CsvWriter csv = CsvWriter.builder().build(hidden)) {
      csv.writeRecord("id", "text");
      LongStream.range(from, to).forEach(id -> csv.writeRecord(Long.toString(id), Store.text(id)));
    }
    Files.move(hidden, parent.resolve(from + ".csv"), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public List<Long> ids() throws IOException {
    List<Long> ids = new ArrayList<>();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder, "[!.]*")) {
      for (Path part : parts) {
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(part)) {
          csv.forEach(
              row ->
                  ids.add(Store.checked(Long.parseLong(row.getField("id")), row.getField("text"))));
        }
      }
    }
    return ids;
  }

  @Override
  public void addPartition() {
    partition++;
  }

  @Override
  public String toString() {
    return "folder " + folder;
  }
}
