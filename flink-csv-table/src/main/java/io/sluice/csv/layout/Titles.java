package io.sluice.csv.layout;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Finds the lines above a table by their shape, and tells which of them may be more than titles.
 */
final class Titles {
  /** Directly above a table of words, more lines than this may be rows with empty cells. */
  private static final int MOST_TITLE_LINES = 2;

  private final Outline outline;
  private final int first;

  Titles(Outline outline) {
    this.outline = outline;
    first = outline.notes();
  }

  /** The first line below the notes. */
  int first() {
    return first;
  }

  /** The likeliest first line of the table. */
  int tableStart() {
    int start = first;
    int limit = Math.min(outline.lines().size(), first + Sample.RECORDS);
    for (int index = first + 1; index < limit; index++) {
      start = startsTableBelow(start, index) ? index : start;
    }
    return start;
  }

  /** The first line above a header that may as well be a table's, if there is one. */
  OptionalInt doubtAbove(int header) {
    if (header <= first) {
      return OptionalInt.empty();
    }
    boolean proven = outline.asFirst(header).namesValues(column -> true);
    return IntStream.range(first, header)
        .filter(
            index ->
                (index + 1 < header && areTable(index, index + 1))
                    || !isTitle(index, header, proven))
        .findFirst();
  }

  private boolean startsTableBelow(int start, int index) {
    boolean gap = outline.followsGap(index);
    if (outline.isText(index)
        || !(gap || IntStream.range(start, index).allMatch(above -> isSlighter(above, index)))) {
      return false;
    }
    FirstLine header = outline.asFirst(index);
    if (header.role() == FirstLine.Role.ROW) {
      return false;
    } else if (gap) {
      return header.namesValues(column -> true)
          || IntStream.range(start, index).allMatch(above -> isSlighter(above, index));
    }
    // A word above numbers shows nothing in a column that the line above merely leaves unnamed.
    Line above = outline.line(index - 1);
    IntPredicate telling =
        column -> !mayBeHeader(index - 1, index) || !above.text(column).isEmpty();
    return header.namesValues(telling)
        || IntStream.range(start, index).allMatch(line -> isSparse(line, index));
  }

  private boolean isSlighter(int index, int header) {
    Line line = outline.line(index);
    return outline.isText(index)
        || isLabelled(index)
        || line.filledCount() < outline.line(header).filledCount()
        || (line.filledCount() == 2
            && line.kind(1).isValue()
            && line.kind(1) != usualBelow(header, 1));
  }

  private boolean isSparse(int index, int header) {
    return outline.isText(index)
        || isLabelled(index)
        || (!outline.line(index).hasValue()
            && !mayBeHeader(index, header)
            && outline.line(index).filledCount() * 2 <= outline.line(header).filledCount());
  }

  /** Whether a line could head the same rows, with its last columns unnamed. */
  private boolean mayBeHeader(int index, int header) {
    Line line = outline.line(index);
    return !isLabelled(index)
        && line.filledCount() * 2 >= outline.line(header).filledCount()
        && line.filledCount() + (line.text(0).isEmpty() ? 1 : 0) >= line.filledWidth()
        && (!outline.isText(index) || (isOneWord(line) && line.cells().size() > 1))
        && !line.hasValue();
  }

  /**
   * @param proven whether the header has words above values
   */
  private boolean isTitle(int index, int header, boolean proven) {
    Line line = outline.line(index);
    boolean apart = outline.followsGap(header) || outline.followsGap(index + 1);
    if (isLabelled(index)) {
      return true;
    } else if (outline.isText(index)) {
      return apart
          || (proven && !(index + 1 == header && mayBeHeader(index, header)))
          || (header - first <= MOST_TITLE_LINES && !(index + 1 == header && isOneWord(line)));
    } else if (mayBeHeader(index, header)) {
      return proven && apart && line.filledCount() < outline.line(header).filledCount();
    }
    boolean mayBeRow = line.hasValue() && (line.filledCount() > 2 || line.kind(0).isValue());
    return !mayBeRow && (proven || apart);
  }

  /** Whether two lines are a header and a row, or two rows. */
  private boolean areTable(int upper, int lower) {
    Line one = outline.line(upper);
    Line other = outline.line(lower);
    if (outline.followsGap(lower) || isLabelled(upper) || isLabelled(lower)) {
      return false;
    } else if (outline.isText(upper) || outline.isText(lower)) {
      return one.kind(0).isValue() && one.kind(0) == other.kind(0);
    }
    return !one.hasValue() || kinds(one).equals(kinds(other));
  }

  /** Whether a line is such as {@code Account:,1234}. */
  private boolean isLabelled(int index) {
    Line line = outline.line(index);
    return line.text(0).endsWith(":") && !line.text(1).endsWith(":");
  }

  private CellKind usualBelow(int header, int column) {
    return CellKind.usual(CellKind.inColumn(outline.asFirst(header).below(), column));
  }

  private static boolean isOneWord(Line line) {
    return line.filledWidth() == 1 && !line.text(0).contains(" ");
  }

  private static List<CellKind> kinds(Line line) {
    return line.indexes().mapToObj(line::kind).toList();
  }
}
