package io.sluice.csv.catalog;

import io.sluice.csv.layout.Layout;
import io.sluice.csv.layout.Padding;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.Token;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FileStatus;

/** The cells that inference looks at in one file: all of them, or stretches spread over it. */
final class SampledFile {
  private static final int STRETCHES = 8;
  private static final int SMALLEST_STRETCH = 64 << 10;

  private final List<FileSourceSplit> stretches = new ArrayList<>();
  private final TableSpec table;
  private final CsvFile file;
  private final long budget;

  interface Visitor {
    /** Takes a cell that is not NULL or blank, without its padding. */
    void see(int column, byte[] text, int from, int to);
  }

  /**
   * @param budget about how many bytes to look at
   */
  SampledFile(FileStatus status, TableSpec table, long budget) throws IOException {

    this.table = table;
    this.budget = budget;
    file = new CsvFile(status.getPath(), table);
    long size = status.getLen();
    long count =
        size <= budget || !file.text().isSeekable()
            ? 1
            : Math.max(1, Math.min(STRETCHES, budget / SMALLEST_STRETCH));
    long length = budget / count;
    for (long i = 0; i < count; i++) {
      // The last stretch ends with the file, where the newest and largest values tend to be.
      long offset = count == 1 ? 0 : (size - length) * i / (count - 1);
      stretches.add(
          new FileSourceSplit("", status.getPath(), offset, count == 1 ? size : length, 0, size));
    }
  }

  Syntax syntax() {
    return file.layout().syntax();
  }

  void visit(Visitor visitor) throws IOException {
    for (int i = 0; i < stretches.size(); i++) {
      try (FileRange range = new FileRange(file, stretches.get(i))) {
        stretches.set(i, range.placedSplit());
        visit(range, stretches.size() == 1 ? budget : Long.MAX_VALUE, visitor);
      }
    }
  }

  private void visit(FileRange range, long until, Visitor visitor) throws IOException {
    Layout layout = file.layout();
    String nullLiteral = table.format().spelling().nullLiteral();
    Token literal = new Token(Objects.requireNonNullElse(nullLiteral, ""));
    Cell cell = new Cell(layout.syntax(), nullLiteral);
    Block block = new Block();
    while (range.fill(block)) {
      while (block.next()) {
        if (block.offset() - layout.dataOffset() > until) {
          return;
        }
        int cells = block.flaw() == Block.Flaw.NONE && layout.fits(block) ? layout.minCells() : 0;
        for (int i = 0; i < cells; i++) {
          byte[] text = cell.show(block, i);
          int from = Padding.start(text, cell.from(), cell.to());
          int to = Padding.end(text, from, cell.to());
          boolean isNull =
              cell.isNull() || from == to || (!cell.isQuoted() && literal.is(text, from, to));
          if (!isNull && layout.columnOfCell()[i] != Layout.UNUSED) {
            visitor.see(layout.columnOfCell()[i], text, from, to);
          }
        }
      }
    }
  }
}
