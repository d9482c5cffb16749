package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.MissingWords;
import java.util.List;

/** What a cell looks like, before its column has a type. */
enum CellKind {
  EMPTY,
  /** A word for a missing value. */
  MISSING,
  WORD,
  NUMBER,
  DATE,
  TIME,
  BOOLEAN;

  static CellKind of(String cell) {
    byte[] text = cell.getBytes(UTF_8);
    int from = Padding.start(text, 0, text.length);
    int to = Padding.end(text, from, text.length);
    String bare = new String(text, from, to - from, UTF_8);
    if (from == to) {
      return EMPTY;
    } else if (MissingWords.matches(text, from, to) || bare.equalsIgnoreCase("NaN")) {
      return MISSING;
    } else if (bare.chars().noneMatch(Character::isDigit)) {
      return bare.equalsIgnoreCase("true") || bare.equalsIgnoreCase("false") ? BOOLEAN : WORD;
    } else if (new NumberSpelling().isNumber(text, from, to)) {
      return NUMBER;
    }
    DateSpelling date = new DateSpelling();
    if (date.scanDate(text, from, to)) {
      return DATE;
    }
    return date.respellTime(text, from, to) > 0
        ? TIME
        : Amounts.numberOf(bare) != null ? NUMBER : WORD;
  }

  /** The kinds in one column of some lines, but for empty and missing cells. */
  static List<CellKind> inColumn(List<Line> lines, int column) {
    return lines.stream().map(line -> line.kind(column)).filter(CellKind::isPresent).toList();
  }

  /** The kind of more than half of them; WORD if there is none such, and EMPTY if none at all. */
  static CellKind usual(List<CellKind> kinds) {
    return kinds.stream()
        .distinct()
        .filter(kind -> kinds.stream().filter(kind::equals).count() * 2 > kinds.size())
        .findAny()
        .orElse(kinds.isEmpty() ? EMPTY : WORD);
  }

  /** Whether there are values, and no word among them. */
  static boolean onlyValues(List<CellKind> kinds) {
    return !kinds.isEmpty() && !kinds.contains(WORD);
  }

  boolean isValue() {
    return isPresent() && this != WORD;
  }

  private boolean isPresent() {
    return this != EMPTY && this != MISSING;
  }
}
