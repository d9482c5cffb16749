package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.DoubtfulLines;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/**
 * Finds a row of totals at a file's end, by a look at the last record of each block. It is a word
 * such as Total with only numbers beside it, or a row of sums that begins with such a word or with
 * an empty cell. A few notes or averages may follow it. For one thread at a time.
 */
@Internal
public final class TotalsRow {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iu)\\P{L}*(grand |sub-? ?)?(total(s|e|es|t)?|totaal|totaux|sum(s|me|ma|a)?|somme|overall"
              + "|(ins)?gesamt(summe|ergebnis)?|razem|\u0438\u0442\u043E\u0433\u043E"
              + "|\u0432\u0441\u0435\u0433\u043E|[\u5408\u603B\u7E3D\u7DCF][\u8A08\u8BA1]|\uD569\uACC4)"
              + "(?!\\p{L})\\P{L}*");
  private static final Pattern STATISTIC =
      Pattern.compile("(?i)(average|avg|mean|median|min|max|count)\\P{L}*");
  private static final int MOST_LINES_BELOW = 5;
  private static final double ROUNDING = 1e-9;

  /** Below 1 and 2, a 3 more likely counts on. */
  private static final double ONE_AND_TWO = 3;

  private final FileText file;
  private final Layout layout;
  private final CsvFormat format;
  private final Cell cell;
  private final SpareRows spareRows;
  private final NumberSpelling number = new NumberSpelling();

  public TotalsRow(FileText file, Layout layout, CsvFormat format) {
    this.file = file;
    this.layout = layout;
    this.format = format;
    cell = Cell.of(layout.syntax(), format.spelling());
    spareRows = new SpareRows(file, layout.syntax());
  }

  /** Moves the block to the row of totals, if it holds that. Else its place is undefined. */
  public boolean moveTo(Block block) throws IOException {
    if (!block.moveToLastFilled(Long.MAX_VALUE)) {
      return false;
    }
    long end = block.nextOffset();
    for (int below = 0;
        below <= MOST_LINES_BELOW && block.offset() > layout.dataOffset();
        below++) {
      Line line = Line.of(block, cell, 0);
      if (isTotals(line, block.offset(), end)) {
        return true;
      }
      boolean isNote = line.filledWidth() == 1 && line.kind(0) == CellKind.WORD;
      if (!(isNote || STATISTIC.matcher(line.text(0)).matches())
          || !block.moveToLastFilled(block.offset())) {
        break;
      }
    }
    return false;
  }

  /** Ends the block above the row that it was moved to and the empty rows before it, or fails. */
  public void leaveOut(Block block, LongSupplier lineNumber) {
    if (format.doubtfulLines() == DoubtfulLines.FAIL) {
      throw Doubts.about(
          file,
          Line.of(block, cell, lineNumber.getAsLong() - block.linesBefore()),
          "looks like a row of totals");
    }
    block.endAt(block.moveToLastFilled(block.offset()) ? block.nextOffset() : 0);
  }

  /**
   * @param end where the file's rows would have to end
   */
  private boolean isTotals(Line line, long offset, long end) throws IOException {
    int first = line.indexes().filter(index -> !line.text(index).isEmpty()).findFirst().orElse(0);
    Matcher label = LABEL.matcher(line.text(first));
    boolean labelled = label.lookingAt();
    if (!labelled && first == 0) {
      return false;
    }
    int[] numbers = line.indexes().filter(index -> line.kind(index) == CellKind.NUMBER).toArray();
    long words =
        line.indexes()
            .filter(
                index ->
                    line.kind(index) == CellKind.WORD
                        && line.text(index).chars().anyMatch(Character::isLetter))
            .count();
    boolean named = label.matches() && words == 1;
    boolean maySum = (labelled || words == 0) && offset < Conventions.SEARCHED_BYTES;
    return numbers.length > 0
        && (named || maySum)
        && spareRows.includes(end)
        && (named || holdsSums(line, numbers, offset));
  }

  /** Whether each number is the sum of several above it, with either decimal mark. */
  private boolean holdsSums(Line totals, int[] columns, long offset) throws IOException {
    for (DecimalMark mark : DecimalMark.values()) {
      double[] sums = new double[columns.length];
      int[] terms = new int[columns.length];
      Block block = new Block();
      try (RecordScanner scanner = file.scan(layout.dataOffset(), layout.syntax())) {
        while (scanner.advance(block) && block.offset() < offset) {
          for (int i = 0; i < columns.length && columns[i] < block.cellCount(); i++) {
            double term = value(cell.text(block, columns[i], NumberSpelling.MAX_LENGTH), mark);
            sums[i] += term;
            terms[i] += term == 0 ? 0 : 1;
          }
        }
      } catch (MalformedText e) {
        throw e.in(file, layout.dataLine());
      }
      if (IntStream.range(0, columns.length).anyMatch(i -> terms[i] > 1 && sums[i] != ONE_AND_TWO)
          && IntStream.range(0, columns.length)
              .allMatch(
                  i ->
                      Math.abs(sums[i] - value(totals.text(columns[i]), mark))
                          <= Math.abs(sums[i]) * ROUNDING)) {
        return true;
      }
    }
    return false;
  }

  /** Zero for what is no number. */
  private double value(String text, DecimalMark mark) {
    byte[] plain = Amounts.numberOf(text);
    int length =
        plain == null ? NumberSpelling.INVALID : number.respell(plain, 0, plain.length, mark);
    try {
      return length == NumberSpelling.INVALID
          ? 0
          : Double.parseDouble(new String(number.bytes(), 0, length, UTF_8));
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
