package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.core.row.ArrayTarget;
import io.sluice.core.row.MapTarget;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.text.BracketList;
import io.sluice.csv.text.Elements;
import io.sluice.csv.text.Formulas;
import io.sluice.csv.text.Token;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an ARRAY, ROW or MAP cell: see {@link Elements}. */
final class NestedReader implements CellReader.Respeller {
  private final Target target;
  private final Token delimiter;

  /** The reader of each element, in turns. A ROW's field that is not read has none. */
  private final @Nullable CellReader[] readers;

  private final boolean readsBrackets;
  private final boolean holdsText;
  private byte[] unquoted = {};

  NestedReader(Target target, Spelling spelling) {
    this.target = target;
    delimiter = new Token(spelling.elementDelimiter());
    readsBrackets = spelling.readsBrackets() && target instanceof ArrayTarget;
    holdsText = Formulas.appliesTo(target.type());
    if (target instanceof RowTarget row) {
      readers = new CellReader[row.rowType().getFieldCount()];
      for (Target field : row.fields()) {
        readers[row.rowType().getFieldIndex(field.name())] = new CellReader(field, spelling);
      }
    } else if (target instanceof MapTarget map) {
      readers =
          new CellReader[] {
            new CellReader(map.key(), spelling), new CellReader(map.value(), spelling)
          };
    } else {
      readers = new CellReader[] {new CellReader(((ArrayTarget) target).element(), spelling)};
    }
  }

  @Override
  public @Nullable String read(byte[] text, int from, int end, Conventions file)
      throws IOException {
    List<BracketList.Element> list =
        readsBrackets && !file.isOwnPart() ? BracketList.parse(text, from, end, holdsText) : null;
    if (list != null) {
      readList(list, file.withDecimalPoint());
      return null;
    }
    int to = Elements.ONE_NULL.is(text, from, end) ? from : end;
    begin();
    int count = 0;
    int at = Elements.NONE.is(text, from, to) ? to + 1 : from;
    for (; at <= to; count++) {
      if (target instanceof RowTarget && count == readers.length) {
        return wrongCount();
      }
      CellReader reader = readers[count % readers.length];
      if (reader != null) {
        reader.use(file);
      }
      at = readElement(reader, text, at, to) + delimiter.length();
      if (target instanceof ArrayTarget array) {
        array.add();
      } else if (target instanceof MapTarget map && count % 2 == 1) {
        map.add();
      }
    }
    if (target instanceof RowTarget ? count != readers.length : count % readers.length != 0) {
      return wrongCount();
    }
    end();
    return null;
  }

  private void readList(List<BracketList.Element> elements, Conventions file) throws IOException {
    ArrayTarget array = (ArrayTarget) target;
    CellReader reader = requireNonNull(readers[0]);
    reader.use(file);
    array.begin();
    for (BracketList.Element element : elements) {
      if (element.text() != null) {
        byte[] text = element.text().getBytes(UTF_8);
        reader.read(text, 0, text.length, element.quoted());
      }
      array.add();
    }
    array.end();
  }

  /** Returns where the element ends. */
  private int readElement(@Nullable CellReader reader, byte[] text, int from, int to)
      throws IOException {
    if (from < to && text[from] == Elements.QUOTE) {
      if (unquoted.length < to - from) {
        unquoted = new byte[to - from];
      }
      int size = 0;
      int at = from + 1;
      while (at < to
          && (text[at] != Elements.QUOTE || (at + 1 < to && text[at + 1] == Elements.QUOTE))) {
        unquoted[size++] = text[at];
        at += text[at] == Elements.QUOTE ? 2 : 1;
      }
      if (at < to && (at + 1 == to || delimiter.isAt(text, at + 1, to))) {
        if (reader != null) {
          reader.read(unquoted, 0, size, true);
        }
        return at + 1;
      }
    }
    int end = from;
    while (end < to && !delimiter.isAt(text, end, to)) {
      end++;
    }
    if (reader != null) {
      reader.readBare(text, from, end);
    }
    return end;
  }

  private String wrongCount() {
    String wanted =
        target instanceof RowTarget ? "one element for each field" : "a value after each key";
    return "it does not hold "
        + wanted
        + " (see '"
        + CsvOptions.ARRAY_ELEMENT_DELIMITER.key()
        + "')";
  }

  private void begin() {
    if (target instanceof RowTarget row) {
      row.begin();
    } else if (target instanceof MapTarget map) {
      map.begin();
    } else {
      ((ArrayTarget) target).begin();
    }
  }

  private void end() {
    if (target instanceof RowTarget row) {
      row.end();
    } else if (target instanceof MapTarget map) {
      map.end();
    } else {
      ((ArrayTarget) target).end();
    }
  }
}
