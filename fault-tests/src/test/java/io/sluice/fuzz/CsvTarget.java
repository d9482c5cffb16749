package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.scan.FileListing;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Boundaries;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import io.sluice.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;

/**
 * The CSV scanner against FastCSV, and against itself in other block sizes and from the middle of a
 * file. Then the whole reader, which may fail only with a bad-record error. The first byte picks
 * the syntax, and the second the block size and the place to start from.
 */
public final class CsvTarget {
  private static final List<Syntax> SYNTAXES =
      List.of(
          new Syntax(",", "", "\"", "", "", 4096),
          new Syntax(";", "", "'", "", "#", 4096),
          new Syntax("\t", "", "\"", "\\", "", 4096),
          new Syntax("||", "$%", "§", "", "//", 4096));
  private static final RowType COLUMNS =
      RandomData.columns("n DECIMAL(9,2), t TIMESTAMP(3), s STRING, a ARRAY<ROW<d DATE, c TIME>>");
  private static final Pattern LONE_CR = Pattern.compile("\r(?!\n)");
  private static final Path FILE = temporaryFile();

  private record Row(long offset, long line, List<String> cells, Block.Flaw flaw) {}

  /** What a scanner found up to the end, or up to a quote that is never closed. */
  private record Scan(List<Row> rows, boolean unclosed) {}

  private CsvTarget() {}

  static List<byte[]> seeds() {
    return Seeds.utf8(
        "\0\3n,t,s,a\r\n1.5,2024-03-15 10:00,\"a \"\"b\"\"\nc\",\n\n\"1,234.5\",15 Mar 2024 9:05 PM,é,",
        "\0\7a,\"b\"c, \"d\" \r,\"never closed\n",
        "\1\5# note\n1,5;15.03.2024;'x;''y';\n;;;\n",
        "\2\11\\\"a\\\nb\t\"c\\\"\"\t\\",
        "\3\2a||§b$%§§§$%//c$%|||$",
        "\4\4sep=;\nn;t;s;a\n1.234;3/15/2024;'=x;\"\"\"2024/03/15;9:05 AM\"\"\"\n");
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length < 2) {
      return;
    }
    Syntax syntax = SYNTAXES.get(Math.floorMod(input[0], SYNTAXES.size()));
    byte[] bytes = Arrays.copyOfRange(input, 2, input.length);
    String text = new String(bytes, UTF_8);
    Scan whole = scan(bytes, syntax, 4096);
    Outcome.requireEqual(scan(bytes, syntax, 1 + (input[1] & 63)), whole, text);
    if (syntax.escape().isEmpty() && syntax.lineDelimiter().isEmpty()) {
      compareWithFastCsv(text, syntax, whole);
    }
    Files.write(FILE, bytes);
    try {
      checkBoundary(syntax, whole, (input[1] & 0xFF) * (bytes.length + 1) >> 8);
      CsvRows.count(FILE, COLUMNS, OnError.NULL);
    } catch (BadRecordException e) {
      Outcome.requireEqual(e.getMessage().contains(FILE.toString()), true, e.getMessage());
    }
  }

  private static Scan scan(byte[] bytes, Syntax syntax, int blockBytes) throws IOException {
    List<Row> rows = new ArrayList<>();
    Block block = new Block();
    Cell cell = new Cell(syntax, null);
    try (RecordScanner scanner =
        new RecordScanner(new ByteArrayInputStream(bytes), 0, syntax, blockBytes)) {
      while (scanner.advance(block)) {
        List<String> cells =
            IntStream.range(0, block.cellCount())
                .mapToObj(index -> cell.text(block, index, Integer.MAX_VALUE))
                .toList();
        rows.add(new Row(block.offset(), block.linesBefore() + 1, cells, block.flaw()));
      }
      return new Scan(rows, false);
    } catch (MalformedText e) {
      return new Scan(rows, true);
    }
  }

  private static void compareWithFastCsv(String text, Syntax syntax, Scan scan) throws IOException {
    // FastCSV keeps the spaces around a quoted cell, and the quotes with them. After a lone CR in
    // or before a quoted cell, it takes the next LF, however far on, for the rest of a CRLF.
    // It knows neither Excel's ="007" nor Spark's backslash before a quote.
    String quote = syntax.quote();
    if (text.contains(" " + quote)
        || text.contains(quote + " ")
        || text.contains("=" + quote)
        || text.contains("\\" + quote)
        || (text.contains(quote) && LONE_CR.matcher(text).find())) {
      return;
    }
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(syntax.delimiter())
            .quoteCharacter(syntax.quote().charAt(0))
            .commentStrategy(
                syntax.commentPrefix().isEmpty() ? CommentStrategy.NONE : CommentStrategy.SKIP)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .allowExtraCharsAfterClosingQuote(true)
            .ofCsvRecord(text)) {
      Iterator<CsvRecord> expected = reader.iterator();
      for (Row row : scan.rows()) {
        if (row.flaw() != Block.Flaw.NONE) {
          return;
        }
        CsvRecord record = expected.next();
        Outcome.requireEqual(row.cells(), record.getFields(), text);
        Outcome.requireEqual(row.line(), record.getStartingLineNumber(), text);
      }
      Outcome.requireEqual(expected.hasNext(), scan.unclosed(), text);
    }
  }

  private static void checkBoundary(Syntax syntax, Scan whole, long target) throws IOException {
    FileText file = new FileText(FileListing.absolute(FILE.toString()), "UTF-8");
    if (file.isSeekable() && file.head().length() == Files.size(FILE) && !whole.unclosed()) {
      Outcome.requireEqual(
          Boundaries.firstFrom(file, syntax, target),
          whole.rows().stream()
              .mapToLong(Row::offset)
              .filter(offset -> offset >= target)
              .min()
              .orElse(Long.MAX_VALUE),
          "offset " + target + " of " + file.head());
    }
  }

  private static Path temporaryFile() {
    try {
      Path file = Files.createTempFile("sluice-fuzz-", ".csv");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
