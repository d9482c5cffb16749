package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.DateOrder;
import io.sluice.csv.layout.DateSpelling;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Syntax;
import java.util.BitSet;
import java.util.stream.Stream;

/**
 * Finds the columns of one file that disagree on its decimal mark or date order. Once those are
 * STRING, {@link Conventions} finds the same in whichever of the others it looks first.
 */
final class Disputes implements SampledFile.Visitor {
  private final NumberSpelling number = new NumberSpelling();
  private final DateSpelling date = new DateSpelling();
  private final Syntax syntax;
  private final NumberLists lists;
  private final BitSet points = new BitSet();
  private final BitSet commas = new BitSet();
  private final BitSet daysFirst = new BitSet();
  private final BitSet monthsFirst = new BitSet();

  /** The columns with values such as {@code 1.234}. */
  private final BitSet openPoints = new BitSet();

  Disputes(Syntax syntax, NumberLists lists) {
    this.syntax = syntax;
    this.lists = lists;
  }

  @Override
  public void see(int column, byte[] cell, int from, int to) {
    if (date.scanDate(cell, from, to)) {
      if (date.shownOrder() != null) {
        (date.shownOrder() == DateOrder.DAY_FIRST ? daysFirst : monthsFirst).set(column);
      }
    } else if (NumberSpelling.hasMark(cell, from, to)) {
      DecimalMark mark = number.shownMark(cell, from, to);
      if (mark == DecimalMark.COMMA) {
        commas.set(column);
        lists.seeDecimalComma(column, new String(cell, from, to - from, UTF_8));
      } else if (mark == DecimalMark.POINT) {
        points.set(column);
      } else if (to - from > 4 && cell[to - 4] == '.') {
        openPoints.set(column);
      }
    }
  }

  /**
   * @param text the table's columns that are known to be STRING, to which this adds
   * @param findsMark false where an option gives the decimal mark
   */
  void settle(BitSet text, boolean findsMark) {
    Stream.of(points, commas, openPoints, daysFirst, monthsFirst)
        .forEach(columns -> columns.andNot(text));
    if (!daysFirst.isEmpty() && !monthsFirst.isEmpty()) {
      text.or(daysFirst);
      text.or(monthsFirst);
    }
    if (findsMark && !commas.isEmpty()) {
      openPoints.andNot(commas);
      // Without semicolons, a list such as "1,2" is likelier than 1.234 meaning a thousand and
      // more.
      boolean areLists =
          (!Conventions.leavesMarkOpen(syntax) && !(points.isEmpty() && openPoints.isEmpty()))
              || (syntax.delimiter().equals(",") && !lists.provesDecimalComma(text));
      text.or(areLists ? commas : points);
    }
  }
}
