package io.sluice.csv.layout;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.sluice.csv.layout.Line.Spacing;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A sample's lines that hold anything, and what its table's rows look like. */
final class Outline {
  private final List<Line> lines;
  private final int hashLines;
  private final int cells;
  private final long linesAlike;
  private final boolean spaced;

  /**
   * @param oneColumn whether to take the table for a single column, whatever delimiters occur
   */
  Outline(Sample sample, boolean oneColumn) {
    lines = sample.filled();
    int hashed = sample.hashLines();
    if (hashed == lines.size()) {
      // The rows themselves begin with #, as colours and ticket numbers do.
      hashed = (int) lines.stream().takeWhile(Line::isRemark).count() % Math.max(1, hashed);
    }
    hashLines = hashed;
    List<Line> body = lines.subList(hashLines, lines.size());
    Map.Entry<Integer, Long> usual =
        body.stream()
            .collect(groupingBy(line -> line.cells().size(), counting()))
            .entrySet()
            .stream()
            .filter(count -> count.getKey() > 1 && !oneColumn)
            .max(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .orElse(Map.entry(1, 0L));
    cells = usual.getKey();
    linesAlike = usual.getValue();
    spaced = count(body, Spacing.ALL) > count(body, Spacing.NOT_ALL);
  }

  static long count(List<Line> lines, Spacing spacing) {
    return lines.stream().filter(line -> line.spacing() == spacing).count();
  }

  List<Line> lines() {
    return lines;
  }

  Line line(int index) {
    return lines.get(index);
  }

  /** The usual count of cells in a row. */
  int cells() {
    return cells;
  }

  /** How many lines have that count, if it is more than one. */
  long linesAlike() {
    return linesAlike;
  }

  /** Whether the rows have a space after each delimiter, as prose has after its commas. */
  boolean isSpaced() {
    return spaced;
  }

  FirstLine asFirst(int index) {
    return new FirstLine(
        line(index), lines.subList(index + 1, Math.min(lines.size(), index + Sample.RECORDS)));
  }

  /** Whether a line is one piece of text, as a title is. */
  boolean isText(int index) {
    Line line = line(index);
    return line.filledWidth() == 1 || (line.spacing() == Spacing.ALL && !spaced);
  }

  /** Whether an empty line sets this one apart. In some files one follows every line. */
  boolean followsGap(int index) {
    return hasGapAbove(index) && !IntStream.range(1, lines.size()).allMatch(this::hasGapAbove);
  }

  /** How many lines at the top are notes behind {@code #}, and not the header or rows. */
  int notes() {
    int notes = 0;
    for (int index = 0; index < hashLines; index++) {
      if (isNote(index)) {
        notes = index + 1;
      } else if (!line(index).isRemark()) {
        break;
      }
    }
    return notes;
  }

  private boolean isNote(int index) {
    Line line = line(index);
    boolean last = index + 1 == hashLines;
    if (cells == 1) {
      return line.isRemark() && !(last && line(hashLines).hasValue());
    } else if (line.cells().size() == cells && !line.isRemark()) {
      return false;
    }
    // A header may stand behind # too, directly above the rows.
    boolean mayBeHeader = last && !asFirst(hashLines).namesValues(column -> true);
    return isText(index) || (!mayBeHeader && (line.cells().size() != cells || !line.hasValue()));
  }

  private boolean hasGapAbove(int index) {
    return index > 0 && line(index - 1).end().line() < line(index).number();
  }
}
