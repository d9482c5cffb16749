package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.infer.InferredType;
import io.sluice.csv.layout.DateOrder;
import io.sluice.csv.layout.DateSpelling;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.TimePattern;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** Infers the types of a table's columns, from cells respelled as the reader will respell them. */
final class ColumnTypes {
  /** Phone numbers and IP addresses, which look like grouped digits. */
  private static final Pattern GROUPED_CODE = Pattern.compile("[^.,]* [^.,]*|(\\d+\\.){3,}\\d+");

  private final Spelling spelling;
  private final int count;
  private final NumberSpelling number = new NumberSpelling();
  private final DateSpelling date = new DateSpelling();
  private final BitSet text = new BitSet();

  /** How one file is read. */
  private record Reading(@Nullable DecimalMark mark, @Nullable DateOrder order) {}

  private ColumnTypes(Spelling spelling, int count) {
    this.spelling = spelling;
    this.count = count;
  }

  static List<DataType> infer(List<SampledFile> files, int columns, Spelling spelling)
      throws IOException {
    return new ColumnTypes(spelling, columns).infer(files);
  }

  private List<DataType> infer(List<SampledFile> files) throws IOException {
    List<ShownConventions> shown = new ArrayList<>();
    for (SampledFile file : files) {
      shown.add(new ShownConventions(file.syntax(), text));
      file.visit(shown.get(shown.size() - 1));
    }
    // A STRING column shows no convention, which may change how the others are read.
    List<Reading> readings = readings(shown);
    while (true) {
      List<DataType> types = typesUnder(files, readings);
      List<Reading> next = readings(shown);
      if (next.equals(readings)) {
        return IntStream.range(0, count)
            .mapToObj(i -> text.get(i) ? DataTypes.STRING() : types.get(i))
            .toList();
      }
      readings = next;
    }
  }

  private List<Reading> readings(List<ShownConventions> files) {
    return files.stream()
        .map(
            file ->
                new Reading(
                    spelling.decimalMark() != null ? spelling.decimalMark() : file.decimalMark(),
                    file.dateOrder()))
        .toList();
  }

  private List<DataType> typesUnder(List<SampledFile> files, List<Reading> readings)
      throws IOException {
    List<InferredType> types = Stream.generate(InferredType::new).limit(count).toList();
    PatternFit dates = new PatternFit(spelling.datePattern());
    PatternFit timestamps = new PatternFit(spelling.timestampPattern());
    for (int i = 0; i < files.size(); i++) {
      Reading reading = readings.get(i);
      files
          .get(i)
          .visit(
              (column, cell, from, to) -> {
                if (!text.get(column)) {
                  dates.see(column, cell, from, to);
                  timestamps.see(column, cell, from, to);
                  add(types.get(column), reading, cell, from, to);
                }
              });
    }
    List<DataType> result = new ArrayList<>();
    for (int column = 0; column < count; column++) {
      DataType type = types.get(column).type();
      if (dates.fits(column) || timestamps.fits(column)) {
        type = dates.fits(column) ? DataTypes.DATE() : DataTypes.TIMESTAMP();
      } else if (type.equals(DataTypes.STRING())
          || spelling.patternOf(type.getLogicalType()) != null) {
        text.set(column);
      }
      result.add(type);
    }
    return result;
  }

  private void add(InferredType type, Reading reading, byte[] cell, int from, int to) {
    if (type.isString()) {
      return;
    }
    if (date.scanDate(cell, from, to)) {
      if (date.isAmbiguous() && reading.order() == null) {
        type.addText();
      } else {
        DateOrder order = reading.order() != null ? reading.order() : date.shownOrder();
        type.addCell(date.bytes(), 0, date.respell(order == DateOrder.MONTH_FIRST));
      }
    } else if (number.isNumber(cell, from, to)) {
      DecimalMark mark =
          NumberSpelling.hasMark(cell, from, to) ? reading.mark() : DecimalMark.POINT;
      int length = mark == null ? NumberSpelling.INVALID : number.respell(cell, from, to, mark);
      if (length == NumberSpelling.INVALID
          || (length < to - from
              && GROUPED_CODE.matcher(new String(cell, from, to - from, UTF_8)).matches())) {
        type.addText();
      } else {
        type.addCell(number.bytes(), 0, length);
      }
    } else {
      type.addCell(cell, from, to);
    }
  }

  /** Which columns have only values in a user's pattern. */
  private static final class PatternFit implements SampledFile.Visitor {
    private final @Nullable DateTimeFormatter formatter;
    private final BitSet seen = new BitSet();
    private final BitSet misfits = new BitSet();

    PatternFit(@Nullable TimePattern pattern) {
      formatter = pattern == null ? null : pattern.parser();
    }

    @Override
    public void see(int column, byte[] cell, int from, int to) {
      if (formatter != null && !misfits.get(column)) {
        try {
          formatter.parse(new String(cell, from, to - from, UTF_8));
          seen.set(column);
        } catch (DateTimeException e) {
          misfits.set(column);
        }
      }
    }

    boolean fits(int column) {
      return seen.get(column) && !misfits.get(column);
    }
  }
}
