package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Amounts;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.DecimalMark;
import java.io.IOException;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Reads numbers with the file's decimal mark. */
final class NumberReader implements CellReader.Respeller {
  private static final String OPTION = CsvOptions.DECIMAL_SEPARATOR.key();

  private final Target target;
  private final TextParser parser;
  private final NumberSpelling number = new NumberSpelling();

  NumberReader(Target target, TextParser parser) {
    this.target = target;
    this.parser = parser;
  }

  @Override
  public @Nullable String read(byte[] text, int from, int to, Conventions file) throws IOException {
    DecimalMark mark =
        NumberSpelling.hasMark(text, from, to) ? file.decimalMark() : DecimalMark.POINT;
    if (mark == null) {
      mark = number.shownMark(text, from, to);
      if (mark == null && number.isNumber(text, from, to)) {
        throw new AmbiguousValue(
            target,
            new String(text, from, to - from, UTF_8),
            "no value shows whether this mark starts a fraction or groups thousands; set '%s' to '.' or ','"
                .formatted(OPTION));
      }
    }
    int length = mark == null ? NumberSpelling.INVALID : number.respell(text, from, to, mark);
    if (length != NumberSpelling.INVALID) {
      return parser.tryParse(number.bytes(), 0, length);
    } else if (mark != null && number.isNumber(text, from, to)) {
      String whole =
          target.type().is(LogicalTypeFamily.INTEGER_NUMERIC) ? "it is not a whole number: " : "";
      return whole
          + "this file's decimal mark is '"
          + mark.character()
          + "' (see '"
          + OPTION
          + "')";
    }
    return readSpecial(text, from, to, file);
  }

  private @Nullable String readSpecial(byte[] text, int from, int to, Conventions file)
      throws IOException {
    if (to - from > NumberSpelling.MAX_LENGTH) {
      return "a number may have at most " + NumberSpelling.MAX_LENGTH + " characters";
    }
    String cell = new String(text, from, to - from, UTF_8);
    String name = NumberSpelling.nonFiniteName(cell);
    if (name != null && target.type().is(LogicalTypeFamily.APPROXIMATE_NUMERIC)) {
      return parser.tryParse(name.getBytes(UTF_8), 0, name.length());
    }
    byte[] amount = Amounts.numberOf(cell);
    if (amount != null) {
      return read(amount, 0, amount.length, file);
    }
    return "it is not a number; declare the column as STRING, or set '"
        + CsvOptions.NULL_LITERAL.key()
        + "' if this text means NULL";
  }
}
