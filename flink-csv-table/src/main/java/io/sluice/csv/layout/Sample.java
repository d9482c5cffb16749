package io.sluice.csv.layout;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** A file's first records under one delimiter, without the blank ones. */
@Internal
public record Sample(Syntax syntax, List<Sample.Line> lines) {
  /** How many records from the top may hold the header. */
  public static final int HEADER_LINES = 20;

  private static final int RECORDS = 40;
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_CELL_BYTES = 4 << 10;
  private static final Pattern SEP_LINE = Pattern.compile("(?i)sep=([^\\p{Alnum}\"])\\1* *");

  /**
   * @param number the line on which the record begins
   * @param end where what follows the record begins
   */
  public record Line(List<String> cells, long number, Place end) {
    /** The count of cells up to the last one that is not empty. */
    public int filledWidth() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }
  }

  /** The start of a line. */
  public record Place(long offset, long line) {}

  /**
   * A sample for each delimiter that the file may have.
   *
   * @param start where the text goes on after any {@code sep=} line
   */
  public record Choices(Place start, List<Sample> samples) {}

  /**
   * @param evenAbsent whether to try delimiters that do not occur, as a file of one column needs
   */
  public static Choices take(FileText file, CsvFormat format, boolean evenAbsent)
      throws IOException {
    Syntax syntax = format.syntax();
    String head = file.head();
    Place start = new Place(0, 1);
    List<String> delimiters = List.of(syntax.delimiter());
    Matcher sep = SEP_LINE.matcher("");
    if (head.regionMatches(true, 0, "sep=", 0, 4)) {
      List<Line> top = read(file, syntax.linesOnly().withDelimiter(""), start).lines();
      if (!top.isEmpty() && sep.reset(top.get(0).cells().get(0)).matches()) {
        start = top.get(0).end();
        delimiters = format.findsDelimiter() ? List.of(sep.group(1)) : delimiters;
      }
    }
    if (format.findsDelimiter() && start.offset() == 0) {
      delimiters =
          CsvFormat.USUAL_DELIMITERS.stream()
              .filter(d -> d.equals(syntax.delimiter()) || evenAbsent || head.contains(d))
              .filter(
                  d ->
                      !List.of(syntax.lineDelimiter(), syntax.quote(), syntax.escape()).contains(d))
              .toList();
    }
    List<Sample> samples = new ArrayList<>();
    for (String delimiter : delimiters) {
      samples.add(read(file, syntax.withDelimiter(delimiter), start));
    }
    return new Choices(start, samples);
  }

  /** The records from an index on that hold anything. */
  public List<Line> dataFrom(int index) {
    return lines.stream().skip(index).filter(line -> line.filledWidth() > 0).toList();
  }

  private static Sample read(FileText file, Syntax syntax, Place start) throws IOException {
    List<Line> lines = new ArrayList<>();
    Block block = new Block();
    Cell cell = new Cell(syntax, null);
    try (RecordScanner scanner = file.scan(start.offset(), syntax)) {
      while (lines.size() < RECORDS && fill(scanner, block)) {
        block.requireUtf8();
        while (lines.size() < RECORDS && block.next()) {
          if (!block.isBlank()) {
            lines.add(line(block, cell, start));
          }
        }
        if (!lines.isEmpty() && scanner.offset() > MOST_BYTES + lines.get(0).end().offset()) {
          break;
        }
      }
    } catch (MalformedText e) {
      throw e.in(file, start.line());
    }
    return new Sample(syntax, lines);
  }

  private static boolean fill(RecordScanner scanner, Block block) throws IOException {
    try {
      return scanner.fill(block);
    } catch (MalformedText e) {
      // The delimiter may be the wrong one. If it is not, the scan itself meets this again.
      return false;
    }
  }

  private static Line line(Block block, Cell cell, Place start) {
    List<String> cells = new ArrayList<>(block.cellCount());
    for (int i = 0; i < block.cellCount(); i++) {
      cells.add(cell.text(block, i, MOST_CELL_BYTES));
    }
    Place end = new Place(block.nextOffset(), start.line() + block.linesBeforeNext());
    return new Line(cells, start.line() + block.linesBefore(), end);
  }
}
