package io.sluice.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.jline.utils.AttributedString;

/**
 * Prints a result as a table. Flink's printers cut long values short or hold all rows in memory;
 * here the first rows set the widths, and a later or very long value sticks out.
 */
final class TablePrinter {
  private static final int ROWS_FOR_WIDTHS = 10_000;
  private static final int CHARACTERS_FOR_WIDTHS = 16 << 20;

  /** One huge value must not make every line as long. */
  private static final int WIDEST_COLUMN = 1000;

  private record Row(String change, String[] cells) {}

  private final Result result;
  private final PrintWriter out;

  private TablePrinter(Result result, PrintWriter out) {
    this.result = result;
    this.out = out;
  }

  /** Prints to the result's end, or until nobody reads the output any more. */
  static void print(Result result, PrintWriter out) {
    if (result.hasContent()) {
      new TablePrinter(result, out).print();
      out.flush();
    }
  }

  private void print() {
    List<Row> first = firstRows();
    if (!result.isQuery() && first.size() == 1 && result.columnNames().length == 1) {
      String text = first.get(0).cells[0];
      if (text.contains("\n")) {
        // A plan or DDL, which is of most use as it is.
        out.println(Terminals.harmless(text));
        return;
      }
    }
    List<String> header = line(new Row("op", result.columnNames()));
    List<List<String>> lines = first.stream().map(this::line).toList();
    int[] widths = header.stream().mapToInt(TablePrinter::width).toArray();
    for (List<String> line : lines) {
      Arrays.setAll(
          widths,
          column -> Math.max(widths[column], Math.min(width(line.get(column)), WIDEST_COLUMN)));
    }
    printBorder(widths);
    printLine(header, widths);
    printBorder(widths);
    lines.forEach(line -> printLine(line, widths));
    while (result.hasFetched() || (!out.checkError() && result.hasNext())) {
      printLine(line(nextRow()), widths);
    }
    if (!lines.isEmpty()) {
      printBorder(widths);
    }
  }

  private List<Row> firstRows() {
    List<Row> rows = new ArrayList<>();
    long characters = 0;
    while (rows.size() < ROWS_FOR_WIDTHS
        && characters < CHARACTERS_FOR_WIDTHS
        && (result.isStreaming() && !rows.isEmpty() ? result.hasFetched() : result.hasNext())) {
      Row row = nextRow();
      rows.add(row);
      characters += Stream.of(row.cells).mapToLong(String::length).sum();
    }
    return rows;
  }

  private Row nextRow() {
    RowData row = result.next();
    return new Row(row.getRowKind().shortString(), result.cells(row));
  }

  private List<String> line(Row row) {
    return Stream.concat(
            result.isStreaming() ? Stream.of(row.change) : Stream.of(), Stream.of(row.cells))
        .map(cell -> Terminals.harmless(cell).replace("\n", "\\n"))
        .toList();
  }

  private void printLine(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder("|");
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      line.append(" ".repeat(1 + Math.max(0, widths[column] - width(cell)))).append(cell);
      line.append(" |");
    }
    out.print(line.append('\n'));
  }

  private void printBorder(int[] widths) {
    Arrays.stream(widths).forEach(width -> out.print("+" + "-".repeat(width + 2)));
    out.print("+\n");
  }

  private static int width(String cell) {
    return new AttributedString(cell).columnLength();
  }
}
