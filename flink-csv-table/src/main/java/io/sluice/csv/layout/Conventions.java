package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A file's decimal mark and date order. Each is settled by the first value that shows it, in any
 * declared column, and is looked for only once a value depends on it. For one thread at a time.
 */
@Internal
public final class Conventions {
  /** How far into a file the search goes. */
  public static final int SEARCHED_BYTES = 16 << 20;

  private static final Pattern OWN_PART =
      Pattern.compile(
          "part-\\p{XDigit}{12}-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-\\d+\\..*");

  private final FileText file;
  private final boolean ownPart;
  private final Layout layout;
  private final RowType table;
  private final Spelling spelling;
  private final long searchedBytes;
  private final NumberSpelling number = new NumberSpelling();
  private final DateSpelling date = new DateSpelling();
  private boolean markSought;
  private @Nullable DecimalMark mark;
  private boolean orderSought;
  private @Nullable DateOrder order;
  private @Nullable Conventions withPoint;

  private interface Witness<T> {
    @Nullable T shows(LogicalType type, byte[] text, int from, int to);
  }

  public Conventions(FileText file, Layout layout, RowType table, Spelling spelling) {
    this(file, layout, table, spelling, SEARCHED_BYTES);
  }

  /**
   * @param searchedBytes how far into the file to search, if a reader's search would take too long
   */
  public Conventions(
      FileText file, Layout layout, RowType table, Spelling spelling, long searchedBytes) {
    this.searchedBytes = Math.min(searchedBytes, SEARCHED_BYTES);
    this.file = file;
    ownPart = OWN_PART.matcher(file.path().getName()).matches();
    this.layout = layout;
    this.table = table;
    this.spelling = spelling;
    mark = spelling.decimalMark();
    markSought = mark != null;
  }

  /** The same, for a list whose commas stand between its elements. */
  public Conventions withDecimalPoint() {
    if (withPoint == null) {
      withPoint = new Conventions(file, layout, table, spelling, searchedBytes);
      withPoint.mark = DecimalMark.POINT;
      withPoint.markSought = true;
    }
    return withPoint;
  }

  /**
   * Whether Sluice's sink has named the file. Its arrays are then in Sluice's spelling alone: in
   * version 1 of such files, {@code {a,b}} is one element, with no quotes to show it.
   */
  public boolean isOwnPart() {
    return ownPart;
  }

  /** Whether the mark is settled as the point, so that a plain number needs no second look. */
  public boolean isKnownPoint() {
    return mark == DecimalMark.POINT;
  }

  /** Null where the file does not show it, and its delimiter makes either likely. */
  public @Nullable DecimalMark decimalMark() throws IOException {
    if (!markSought) {
      markSought = true;
      mark = firstShown(type -> type.is(LogicalTypeFamily.NUMERIC), this::shownMark);
      if (mark == null && !leavesMarkOpen(layout.syntax())) {
        mark = DecimalMark.POINT;
      }
    }
    return mark;
  }

  /** Semicolons are what spreadsheets write where the comma marks decimals. */
  public static boolean leavesMarkOpen(Syntax syntax) {
    return syntax.delimiter().equals(";");
  }

  /** Null where the file does not show it. */
  public @Nullable DateOrder dateOrder() throws IOException {
    if (!orderSought) {
      orderSought = true;
      order =
          firstShown(
              type -> type.is(LogicalTypeRoot.DATE) || type.is(LogicalTypeFamily.TIMESTAMP),
              (type, text, from, to) -> date.scanDate(text, from, to) ? date.shownOrder() : null);
    }
    return order;
  }

  private @Nullable DecimalMark shownMark(LogicalType type, byte[] text, int from, int to) {
    if (!NumberSpelling.hasMark(text, from, to) || to - from > NumberSpelling.MAX_LENGTH) {
      return null;
    } else if (!number.isNumber(text, from, to)) {
      byte[] amount = Amounts.numberOf(new String(text, from, to - from, UTF_8));
      return amount == null ? null : shownMark(type, amount, 0, amount.length);
    }
    DecimalMark shown = number.shownMark(text, from, to);
    // A fraction in an integer column is a bad value, and must not make good ones bad.
    boolean counts =
        shown != null
            && (!type.is(LogicalTypeFamily.INTEGER_NUMERIC)
                || number.isWhole(number.respell(text, from, to, shown)));
    return counts ? shown : null;
  }

  private <T> @Nullable T firstShown(Predicate<LogicalType> types, Witness<T> witness)
      throws IOException {
    int[] columns = layout.columnOfCell();
    int[] cells =
        IntStream.range(0, columns.length)
            .filter(
                index ->
                    columns[index] != Layout.UNUSED && types.test(table.getTypeAt(columns[index])))
            .toArray();
    Block block = new Block();
    Cell cell = Cell.of(layout.syntax(), spelling);
    try (RecordScanner scanner = file.scan(layout.dataOffset(), layout.syntax())) {
      while (scanner.advance(block) && block.offset() < searchedBytes) {
        for (int i = 0;
            i < cells.length
                && cells[i] < block.cellCount()
                && layout.fits(block)
                && block.flaw() == Block.Flaw.NONE;
            i++) {
          byte[] text = cell.show(block, cells[i]);
          int from = Padding.start(text, cell.from(), cell.to());
          int to = Padding.end(text, from, cell.to());
          LogicalType type = table.getTypeAt(columns[cells[i]]);
          T shown = cell.isNull() || from == to ? null : witness.shows(type, text, from, to);
          if (shown != null) {
            return shown;
          }
        }
      }
      return null;
    } catch (MalformedText e) {
      throw e.in(file, layout.dataLine());
    }
  }
}
