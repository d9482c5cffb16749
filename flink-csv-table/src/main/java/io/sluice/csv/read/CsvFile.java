package io.sluice.csv.read;

import static java.util.Objects.requireNonNull;

import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.Layout;
import io.sluice.csv.layout.LayoutFinder;
import io.sluice.csv.layout.SpareRows;
import io.sluice.csv.layout.TotalsRow;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file of a table, with all that is settled per file. The splits that a reader gets share it.
 */
@Internal
public final class CsvFile {
  private static final int COUNTING_BLOCK_BYTES = 256 << 10;

  private final FileVersion version;
  private final FileText text;
  private final Map<Integer, Optional<String>> folderValues;
  private final Layout layout;
  private final Conventions conventions;
  private final SpareRows spareRows;
  private final @Nullable TotalsRow totals;
  private final NavigableMap<Long, Long> knownLines = new TreeMap<>();

  public CsvFile(Path path, TableSpec table) throws IOException {
    version = FileVersion.now(path);
    text = new FileText(path, table.format().charset());
    folderValues = PartitionFolders.valuesOf(path, table);
    layout = LayoutFinder.find(text, table.format(), table.typeInFiles(), folderValues.keySet());
    conventions = new Conventions(text, layout, table.type(), table.format().spelling());
    spareRows = new SpareRows(text, layout.syntax());
    totals =
        table.format().doubtfulLines() == DoubtfulLines.READ
            ? null
            : new TotalsRow(text, layout, table.format());
    knownLines.put(layout.dataOffset(), layout.dataLine());
  }

  /** The file as it was just before it was opened. */
  public FileVersion version() {
    return version;
  }

  public FileText text() {
    return text;
  }

  public Layout layout() {
    return layout;
  }

  public Conventions conventions() {
    return conventions;
  }

  SpareRows spareRows() {
    return spareRows;
  }

  /** Null where none is looked for. */
  @Nullable TotalsRow totals() {
    return totals;
  }

  Map<Integer, Optional<String>> folderValues() {
    return folderValues;
  }

  /** The line on which a record begins. It is counted when first asked for, as few queries do. */
  synchronized long lineAt(long offset) throws IOException {
    Map.Entry<Long, Long> known = requireNonNull(knownLines.floorEntry(offset));
    if (known.getKey() == offset) {
      return known.getValue();
    }
    Block block = new Block();
    try (RecordScanner scanner = text.scan(known.getKey(), layout.syntax(), COUNTING_BLOCK_BYTES)) {
      while (scanner.advance(block)) {
        if (block.offset() >= offset) {
          knownLines.put(offset, known.getValue() + block.linesBefore());
          return known.getValue() + block.linesBefore();
        }
      }
      return known.getValue() + scanner.linesPassed();
    } catch (MalformedText e) {
      throw e.in(text, known.getValue());
    }
  }
}
