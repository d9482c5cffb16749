package io.sluice.csv.layout;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.sluice.csv.layout.Line.Place;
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
import org.jspecify.annotations.Nullable;

/**
 * A file's first records under one delimiter, without the blank ones.
 *
 * @param hashLines how many at the top begin with {@code #}, which count towards no limit
 * @param flaws how many are not what the syntax foresees
 * @param fault what ended the sample early. The delimiter may just be the wrong one.
 */
record Sample(
    Syntax syntax, List<Line> lines, int hashLines, int flaws, @Nullable MalformedText fault) {
  static final int RECORDS = 40;

  private static final int MOST_HASH_LINES = 10_000;
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern SEP_LINE = Pattern.compile("(?i)sep=([^\\p{Alnum}\"])\\1* *");

  /**
   * A sample for each delimiter that the file may have.
   *
   * @param start where the text goes on after any {@code sep=} line
   */
  record Choices(Place start, List<Sample> samples) {}

  /**
   * @param evenAbsent whether to try delimiters that do not occur, as a file of one column needs
   */
  static Choices take(FileText file, CsvFormat format, boolean evenAbsent) throws IOException {
    Syntax syntax = format.syntax();
    String head = file.head();
    Place start = new Place(0, 1);
    List<String> delimiters = List.of(syntax.delimiter());
    Matcher sep = SEP_LINE.matcher("");
    if (head.regionMatches(true, 0, "sep=", 0, 4)) {
      List<Line> top = read(file, format, syntax.linesOnly().withDelimiter(""), start).lines();
      if (!top.isEmpty() && sep.reset(top.get(0).cells().get(0)).matches()) {
        start = top.get(0).end();
        delimiters = format.findsDelimiter() ? List.of(sep.group(1)) : delimiters;
      }
    }
    if (format.findsDelimiter() && start.offset() == 0) {
      // Notes may fill the whole head.
      boolean triesAll = evenAbsent || head.startsWith("#");
      delimiters =
          CsvFormat.USUAL_DELIMITERS.stream()
              .filter(d -> d.equals(syntax.delimiter()) || triesAll || head.contains(d))
              .filter(
                  d ->
                      !List.of(syntax.lineDelimiter(), syntax.quote(), syntax.escape()).contains(d))
              .toList();
    }
    boolean hasBackslashQuote =
        syntax.escape().isEmpty()
            && !syntax.quote().isEmpty()
            && head.contains("\\" + syntax.quote());
    List<Sample> samples = new ArrayList<>();
    for (String delimiter : delimiters) {
      Sample sample = read(file, format, syntax.withDelimiter(delimiter), start);
      if (hasBackslashQuote) {
        Sample other = read(file, format, sample.syntax().withBackslashQuotes(), start);
        sample = other.flaws() == 0 && other.misfits() < sample.misfits() ? other : sample;
      }
      samples.add(sample);
    }
    return new Choices(start, samples);
  }

  /** The records that hold anything. */
  List<Line> filled() {
    return lines.stream().filter(line -> line.filledWidth() > 0).toList();
  }

  /** The records that hold anything, from a place on. */
  List<Line> rowsFrom(Place place) {
    return filled().stream().filter(line -> line.end().offset() > place.offset()).toList();
  }

  /** The flaws, and the records whose count of cells is not the usual one. */
  private long misfits() {
    long alike =
        lines.stream()
            .collect(groupingBy(line -> line.cells().size(), counting()))
            .values()
            .stream()
            .reduce(0L, Math::max);
    return flaws + lines.size() - alike;
  }

  private static Sample read(FileText file, CsvFormat format, Syntax syntax, Place start)
      throws IOException {
    List<Line> lines = new ArrayList<>();
    int hashLines = 0;
    int flaws = 0;
    Block block = new Block();
    Cell cell = Cell.of(syntax, format.spelling());
    try (RecordScanner scanner = file.scan(start.offset(), syntax)) {
      while (lines.size() < hashLines + RECORDS && scanner.fill(block)) {
        requireUtf8(block, file, start);
        while (lines.size() < hashLines + RECORDS && block.next()) {
          if (!block.isBlank()) {
            Line line = Line.of(block, cell, start.line());
            boolean atTop = hashLines == lines.size() && hashLines < MOST_HASH_LINES;
            hashLines += atTop && line.startsWithHash() ? 1 : 0;
            flaws += block.flaw() == Block.Flaw.NONE ? 0 : 1;
            lines.add(line);
          }
        }
        if (!lines.isEmpty() && scanner.offset() > MOST_BYTES + lines.get(0).end().offset()) {
          break;
        }
      }
    } catch (MalformedText e) {
      // If the delimiter is the right one, the scan itself meets this again.
      return new Sample(syntax, lines, hashLines, flaws + 1, e);
    }
    return new Sample(syntax, lines, hashLines, flaws + (cell.metBackslashQuote() ? 1 : 0), null);
  }

  private static void requireUtf8(Block block, FileText file, Place start) {
    try {
      block.requireUtf8();
    } catch (MalformedText e) {
      throw e.in(file, start.line());
    }
  }
}
