package io.sluice.csv.catalog;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.text.MissingWords;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.Layout;
import io.sluice.csv.layout.Padding;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.Token;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.table.types.logical.RowType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cells that inference looks at in one file: all of them, or stretches spread over it. */
final class SampledFile {
  private static final Logger LOG = LoggerFactory.getLogger(SampledFile.class);
  private static final int STRETCHES = 8;
  private static final int SMALLEST_STRETCH = 64 << 10;

  private final List<FileSourceSplit> stretches = new ArrayList<>();
  private final TableSpec table;
  private final CsvFile file;
  private final long budget;
  private final BitSet text;

  interface Visitor {
    /** Takes a cell that is not NULL, blank or a word for NULL, without its padding. */
    void see(int column, byte[] text, int from, int to) throws IOException;
  }

  /**
   * @param text the columns that only a STRING holds, to which this adds
   * @param budget about how many bytes to look at
   */
  SampledFile(FileStatus status, TableSpec table, long budget, BitSet text) throws IOException {
    this.text = text;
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

  /** The conventions that a scan will find, if the columns have these types. */
  Conventions conventions(RowType types, long searchedBytes) {
    return new Conventions(
        file.text(),
        file.layout(),
        types,
        table.format().spelling(),
        Math.max(budget, searchedBytes));
  }

  /** Visits the cells of the columns that are not known to be text. */
  void visit(Visitor visitor) throws IOException {
    for (int i = 0; i < stretches.size(); i++) {
      try (FileRange range = new FileRange(file, stretches.get(i))) {
        stretches.set(i, range.placedSplit());
        visit(range, stretches.size() == 1 ? budget : Long.MAX_VALUE, visitor);
      } catch (BadRecordException e) {
        // The scan reports it, and then a hint can mend it.
        LOG.debug("The sample of {} ends early", file.text(), e);
      }
    }
  }

  private void visit(FileRange range, long until, Visitor visitor) throws IOException {
    Layout layout = file.layout();
    Spelling spelling = table.format().spelling();
    Token literal = new Token(Objects.requireNonNullElse(spelling.nullLiteral(), ""));
    Cell cell = Cell.of(layout.syntax(), spelling);
    Block block = new Block();
    while (range.fillUnchecked(block)) {
      while (block.next()) {
        if (block.offset() - layout.dataOffset() > until) {
          return;
        }
        boolean whole = block.flaw() == Block.Flaw.NONE && layout.fits(block);
        for (int i = 0; whole && i < Math.min(block.cellCount(), layout.width()); i++) {
          int column = layout.columnOfCell()[i];
          if (column == Layout.UNUSED || text.get(column)) {
            continue;
          }
          byte[] bytes = cell.show(block, i);
          int from = Padding.start(bytes, cell.from(), cell.to());
          int to = Padding.end(bytes, from, cell.to());
          if (cell.isNull() || from == to || (!cell.isQuoted() && literal.is(bytes, from, to))) {
            continue;
          } else if (cell.isTextFormula(bytes)) {
            text.set(column);
          } else if (bytes[to - 1] <= '9' || !MissingWords.matches(bytes, from, to)) {
            visitor.see(column, bytes, from, to);
          }
        }
      }
    }
  }
}
