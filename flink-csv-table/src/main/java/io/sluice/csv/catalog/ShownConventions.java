package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.DateOrder;
import io.sluice.csv.layout.DateSpelling;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Syntax;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the columns of one file show of its decimal mark and date order, before they have types. */
final class ShownConventions implements SampledFile.Visitor {
  private final NumberSpelling number = new NumberSpelling();
  private final DateSpelling date = new DateSpelling();
  private final BitSet text;
  private final Map<DecimalMark, BitSet> marks =
      Map.of(DecimalMark.POINT, new BitSet(), DecimalMark.COMMA, new BitSet());
  private final Map<DateOrder, BitSet> orders =
      Map.of(DateOrder.DAY_FIRST, new BitSet(), DateOrder.MONTH_FIRST, new BitSet());
  private final boolean semicolons;

  /** The columns with values such as {@code 1.234}. */
  private final BitSet openPoints = new BitSet();

  /**
   * @param text the table's columns that are known to be STRING, to which this adds
   */
  ShownConventions(Syntax syntax, BitSet text) {
    this.text = text;
    semicolons = Conventions.leavesMarkOpen(syntax);
  }

  @Override
  public void see(int column, byte[] cell, int from, int to) {
    if (text.get(column)) {
      return;
    }
    if (isWord(cell, from, to)) {
      // Noted at once, so that a stray 1,5 among words shows nothing.
      text.set(column);
    } else if (date.scanDate(cell, from, to)) {
      Optional.ofNullable(date.shownOrder())
          .map(orders::get)
          .ifPresent(columns -> columns.set(column));
    } else if (NumberSpelling.hasMark(cell, from, to)) {
      DecimalMark mark = number.shownMark(cell, from, to);
      if (mark != null) {
        showing(mark).set(column);
      } else if (to - from > 4 && cell[to - 4] == '.') {
        openPoints.set(column);
      }
    }
  }

  /** The mark that the reader will settle on. Columns that speak against it become STRING. */
  @Nullable DecimalMark decimalMark() {
    BitSet points = withoutText(showing(DecimalMark.POINT));
    BitSet commas = withoutText(showing(DecimalMark.COMMA));
    BitSet open = withoutText(openPoints);
    open.andNot(commas);
    // Without semicolons, a list such as "1,2" is likelier than 1.234 meaning a thousand and more.
    if (commas.isEmpty() || (!semicolons && !(points.isEmpty() && open.isEmpty()))) {
      text.or(commas);
      return points.isEmpty() && semicolons ? null : DecimalMark.POINT;
    }
    text.or(points);
    return DecimalMark.COMMA;
  }

  /** As {@link #decimalMark}. Where the columns disagree, none can be trusted. */
  @Nullable DateOrder dateOrder() {
    BitSet days = withoutText(requireNonNull(orders.get(DateOrder.DAY_FIRST)));
    BitSet months = withoutText(requireNonNull(orders.get(DateOrder.MONTH_FIRST)));
    if (days.isEmpty() == months.isEmpty()) {
      text.or(days);
      text.or(months);
      return null;
    }
    return days.isEmpty() ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
  }

  private static boolean isWord(byte[] cell, int from, int to) {
    for (int at = from; at < to; at++) {
      if (Character.isDigit(cell[at])) {
        return false;
      }
    }
    String word = new String(cell, from, to - from, UTF_8);
    return !word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false");
  }

  private BitSet showing(DecimalMark mark) {
    return requireNonNull(marks.get(mark));
  }

  private BitSet withoutText(BitSet columns) {
    BitSet rest = (BitSet) columns.clone();
    rest.andNot(text);
    return rest;
  }
}
