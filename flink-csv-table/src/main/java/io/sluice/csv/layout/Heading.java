package io.sluice.csv.layout;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The first line of a file's table, which is its header or its first row. */
@Internal
public final class Heading {
  private final Sample sample;
  private final Line line;
  private final boolean isHeader;

  Heading(Sample sample, Line line, boolean isHeader) {
    this.sample = sample;
    this.line = line;
    this.isHeader = isHeader;
  }

  public String delimiter() {
    return sample.syntax().delimiter();
  }

  public boolean isHeader() {
    return isHeader;
  }

  /** Whether the line has words above values, so that it is surely no row. */
  public boolean namesValues() {
    return new FirstLine(line, rows()).namesValues(column -> true);
  }

  /**
   * The names of the columns, without unnamed ones at the end that hold nothing.
   *
   * @param searchedBytes how far to look for a value in those
   */
  public List<String> names(FileText file, CsvFormat format, long searchedBytes)
      throws IOException {
    if (!isHeader) {
      return madeUpNames(format);
    }
    int width = line.filledWidth();
    Block block = new Block();
    try (RecordScanner scanner =
        file.scan(line.end().offset(), sample.syntax().withSpacesTrimmed())) {
      while (width < line.cells().size()
          && scanner.advance(block)
          && block.offset() < searchedBytes) {
        for (int cell = width; cell < Math.min(block.cellCount(), line.cells().size()); cell++) {
          width = isEmptyText(block, cell) ? width : cell + 1;
        }
      }
    } catch (MalformedText e) {
      // The scan reports it when it gets there.
    }
    return HeaderNames.distinct(line.cells()).subList(0, width);
  }

  /** A name for each column by its place, as for a file with no header. */
  private List<String> madeUpNames(CsvFormat format) {
    List<Line> lines = rows().isEmpty() ? List.of(line) : rows();
    int filled =
        Math.max(line.filledWidth(), lines.stream().mapToInt(Line::filledWidth).max().orElse(0));
    int cells = line.cells().size() == 1 ? 1 : new Outline(sample, false).cells();
    cells = format.allowShortRows() && cells > 1 ? Math.max(cells, filled) : cells;
    return HeaderNames.distinct(Collections.nCopies(cells > filled + 1 ? filled : cells, ""));
  }

  Sample sample() {
    return sample;
  }

  Line line() {
    return line;
  }

  boolean isFirst() {
    return line.equals(sample.lines().get(0));
  }

  /** The sampled lines below it that hold anything. */
  List<Line> rows() {
    return sample.rowsFrom(line.end());
  }

  private static boolean isEmptyText(Block block, int cell) {
    long span = block.cells()[block.firstCell() + cell];
    return Block.from(span) == Block.to(span);
  }
}
