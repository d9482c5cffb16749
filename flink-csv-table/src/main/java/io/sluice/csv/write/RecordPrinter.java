package io.sluice.csv.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.HeaderMode;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Formulas;
import io.sluice.csv.text.Token;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Appends rows as records that read back equal. */
final class RecordPrinter {
  /** All that a number, boolean, date or time in its plain spelling is made of. */
  private static final String PLAIN_CHARACTERS = "0123456789+-.: EZtruefalsNIniy";

  /** Where a file begins, these would not be taken as a cell's text. */
  private static final List<String> FILE_OPENERS = List.of("\uFEFF", "sep=", "Sep=", "SEP=");

  private final CsvFormat format;
  private final List<String> names;
  private final int[] fields;
  private final ValuePrinter[] printers;
  private final boolean[] checked;
  private final boolean[] mayBeFormula;
  private final boolean mayBeTrimmed;
  private final Quoting quoting;
  private final Token delimiter;
  private final Token lineEnd;
  private final Token nullLiteral;
  private final Token[] lineOpeners;

  /**
   * @param fields the fields of each row that are written
   */
  RecordPrinter(RowType type, int[] fields, CsvFormat format) {
    this.format = format;
    this.fields = fields.clone();
    Syntax syntax = format.syntax();
    Spelling spelling = format.spelling();
    names = Arrays.stream(fields).mapToObj(type.getFieldNames()::get).toList();
    quoting = Quoting.ofCells(format);
    // A header shows a reader that the spaces after delimiters are text.
    mayBeTrimmed =
        quoting.hasQuote()
            && Objects.requireNonNullElse(format.trimSpaces(), format.header() == HeaderMode.FALSE);
    delimiter = new Token(syntax.delimiter());
    lineEnd = new Token(syntax.lineDelimiter().isEmpty() ? "\n" : syntax.lineDelimiter());
    nullLiteral = new Token(Objects.requireNonNullElse(spelling.nullLiteral(), ""));
    lineOpeners =
        Stream.concat(FILE_OPENERS.stream(), Stream.of(syntax.commentPrefix()))
            .map(Token::new)
            .toArray(Token[]::new);
    boolean markIsOpen = spelling.decimalMark() == null && Conventions.leavesMarkOpen(syntax);
    boolean checksAll =
        !syntax.commentPrefix().isEmpty()
            || quoting.mayConcern(
                PLAIN_CHARACTERS + (spelling.decimalMark() == DecimalMark.COMMA ? "," : ""));
    printers = new ValuePrinter[fields.length];
    checked = new boolean[fields.length];
    mayBeFormula = new boolean[fields.length];
    for (int i = 0; i < fields.length; i++) {
      printers[i] = new ValuePrinter(type.getTypeAt(fields[i]), spelling, markIsOpen);
      checked[i] = checksAll || !printers[i].isPlain();
      mayBeFormula[i] = spelling.escapeFormulas() && Formulas.appliesTo(type.getTypeAt(fields[i]));
    }
  }

  int lineEndLength() {
    return lineEnd.length();
  }

  void printHeader(Output out) {
    for (int i = 0; i < fields.length; i++) {
      int start = out.size();
      out.add(names.get(i));
      protect(out, start, i, format.spelling().escapeFormulas());
      out.add(i + 1 < fields.length ? delimiter : lineEnd);
    }
  }

  /** Returns whether the record is delimiters and nothing else. */
  boolean print(RowData row, Output out) {
    int recordStart = out.size();
    for (int i = 0; i < fields.length; i++) {
      if (row.isNullAt(fields[i])) {
        out.add(nullLiteral);
      } else {
        int start = out.size();
        printers[i].print(row, fields[i], out);
        if (checked[i]) {
          protect(out, start, i, mayBeFormula[i]);
        }
      }
      out.add(delimiter);
    }
    out.endAt(out.size() - delimiter.length());
    int length = out.size() - recordStart;
    out.add(lineEnd);
    if (length > format.syntax().maxRecordBytes()) {
      throw new BadRecordException(
          "RECORD_TOO_LARGE: a row of %d bytes could not be read back. Raise '%s'."
              .formatted(length, CsvOptions.MAX_RECORD_SIZE.key()));
    }
    return length > 0 && length == (fields.length - 1) * delimiter.length();
  }

  private void protect(Output out, int start, int column, boolean guardFormulas) {
    boolean formula = guardFormulas && Formulas.needsGuard(out.bytes(), start, out.size());
    boolean opener = column == 0 && opensSomething(out, start);
    if (!formula
        && !opener
        && !quoting.isNeeded(out, start)
        && !(mayBeTrimmed && isPadded(out, start))) {
      return;
    }
    if (quoting.hasQuote()) {
      quoting.enclose(out, start, formula);
      return;
    }
    String value = Target.shorten(new String(out.bytes(), start, out.size() - start, UTF_8));
    if (formula || opener || !quoting.escapeAll(out, start)) {
      String remedy =
          formula
              ? "set '%s' = 'false'".formatted(CsvOptions.ESCAPE_FORMULAS.key())
              : "set '%s' if it holds a delimiter".formatted(CsvOptions.ESCAPE_CHARACTER.key());
      throw new BadRecordException(
          "BAD_VALUE: column '%s' got \"%s\", which cannot be written without quotes. Unset '%s', or %s."
              .formatted(
                  names.get(column), value, CsvOptions.DISABLE_QUOTE_CHARACTER.key(), remedy));
    }
  }

  private static boolean isPadded(Output out, int start) {
    return out.bytes()[start] == ' ' || out.bytes()[out.size() - 1] == ' ';
  }

  private boolean opensSomething(Output out, int start) {
    for (Token opener : lineOpeners) {
      if (start < out.size() && opener.isAt(out.bytes(), start, out.size())) {
        return true;
      }
    }
    return false;
  }
}
