package io.sluice.csv.read;

import static java.util.Objects.requireNonNull;

import io.sluice.core.row.Target;
import io.sluice.core.text.MissingWords;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.layout.Padding;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.TimePattern;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.Elements;
import io.sluice.csv.text.Formulas;
import io.sluice.csv.text.Token;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one column into its target, in whichever spelling the file has. */
final class CellReader {
  private static final int TEXT = 0;
  private static final int NUMBER = 1;
  private static final int SIMPLE = 2;
  private static final int BINARY = 3;
  private static final int OTHER = 4;
  private static final int BASE64_GROUP = 4;

  private final Target target;
  private final TextParser parser;
  private final int kind;
  private final boolean unguards;
  private final boolean mayBeOneWord;
  private final boolean readsDumps;
  private final Token nullLiteral;
  private final Respeller respeller;
  private @Nullable Conventions conventions;

  /** Whether it is settled for this file that a value in its plain spelling means just that. */
  private boolean trustsPlain;

  /** Reads a value that is not in its type's plain spelling, and has no padding. */
  interface Respeller {
    /** Sets the target and returns null, or says what is wrong. */
    @Nullable String read(byte[] text, int from, int to, Conventions conventions)
        throws IOException;
  }

  CellReader(Target target, Spelling spelling) {
    this.target = target;
    LogicalType type = target.type();
    parser = new TextParser(target, spelling.time());
    unguards = spelling.escapeFormulas() && Formulas.appliesTo(type);
    mayBeOneWord = mayBeOneWord(type);
    readsDumps = spelling.readsBrackets();
    nullLiteral = new Token(Objects.requireNonNullElse(spelling.nullLiteral(), ""));
    TimePattern pattern = spelling.patternOf(type);
    if (CsvFormat.isNested(type)) {
      kind = OTHER;
      respeller = new NestedReader(target, spelling);
    } else if (pattern != null) {
      kind = OTHER;
      respeller = new PatternReader(parser, pattern);
    } else if (type.is(LogicalTypeFamily.NUMERIC)) {
      kind = NUMBER;
      respeller = new NumberReader(target, parser);
    } else if (type.is(LogicalTypeFamily.DATETIME)) {
      kind = SIMPLE;
      respeller = new DateReader(target, parser);
    } else {
      kind =
          type.is(LogicalTypeFamily.CHARACTER_STRING)
              ? TEXT
              : type.is(LogicalTypeFamily.BINARY_STRING) ? BINARY : SIMPLE;
      respeller = (text, from, to, file) -> parser.tryParse(text, from, to);
    }
  }

  Target target() {
    return target;
  }

  void use(Conventions file) {
    conventions = file;
    trustsPlain = kind == SIMPLE;
  }

  /** Reads a cell of a record. */
  void read(Cell cell, byte[] text) throws IOException {
    if (!cell.isNull()) {
      int from = cell.from();
      boolean guarded = unguards && cell.isQuoted() && Formulas.isGuarded(text, from, cell.to());
      read(text, guarded ? from + 1 : from, cell.to(), cell.isQuoted());
    }
  }

  /** Reads text that has no quotes and no escapes. */
  void readBare(byte[] text, int from, int to) throws IOException {
    if (from < to && !nullLiteral.is(text, from, to)) {
      read(text, from, to, false);
    }
  }

  /** Reads text that is not NULL by its form. */
  void read(byte[] text, int from, int to, boolean quoted) throws IOException {
    if (kind == TEXT) {
      target.setBytes(text, from, to);
    } else if (from < to
        && !(mayBePlain(text, from, to) && parser.tryParse(text, from, to) == null)) {
      readRespelled(text, from, to, quoted);
    }
  }

  private boolean mayBePlain(byte[] text, int from, int to) {
    if (trustsPlain || kind != NUMBER) {
      // NA is no Base64 that a sink writes, but NULL is.
      return trustsPlain || (kind == BINARY && to - from >= BASE64_GROUP);
    }
    trustsPlain = requireNonNull(conventions).isKnownPoint();
    return trustsPlain || !NumberSpelling.hasMark(text, from, to);
  }

  private void readRespelled(byte[] text, int start, int end, boolean quoted) throws IOException {
    int from = Padding.start(text, start, end);
    int to = Padding.end(text, from, end);
    Conventions file = requireNonNull(conventions);
    String problem = null;
    if (isMissing(text, from, to)) {
      return;
    } else if (respeller instanceof NestedReader || (kind == BINARY && from == to)) {
      problem = respeller.read(text, start, end, file);
    } else if (from < to && (quoted || !nullLiteral.is(text, from, to))) {
      problem = respeller.read(text, from, to, file);
    }
    if (problem != null) {
      target.reject(text, start, end, problem);
    }
  }

  private boolean isMissing(byte[] text, int from, int to) {
    if (from == to || text[to - 1] <= '9') {
      return false;
    }
    return mayBeOneWord
        ? readsDumps
            && !requireNonNull(conventions).isOwnPart()
            && Elements.DUMPED_NULL.is(text, from, to)
        : MissingWords.matches(text, from, to);
  }

  /** Whether a nested value may be written as one word, as {@code ARRAY['NA']} is. */
  private static boolean mayBeOneWord(LogicalType type) {
    if (type.isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.ROW)
        && type.getChildren().size() == 1) {
      LogicalType only = type.getChildren().get(0);
      return only.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)
          || mayBeOneWord(only);
    }
    return false;
  }
}
