package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.infer.InferredType;
import io.sluice.csv.layout.Conventions;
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
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Infers the types of a table's columns, from cells respelled as the reader will respell them. */
final class ColumnTypes {
  /** Phone numbers and IP addresses, which look like grouped digits. */
  private static final Pattern GROUPED_CODE = Pattern.compile("[^.,]* [^.,]*|(\\d+\\.){3,}\\d+");

  private final Spelling spelling;
  private final int count;
  private final NumberSpelling number = new NumberSpelling();
  private final DateSpelling date = new DateSpelling();
  private final BitSet text;
  private final NumberLists lists = new NumberLists();

  private ColumnTypes(Spelling spelling, int count, BitSet text) {
    this.spelling = spelling;
    this.count = count;
    this.text = text;
  }

  /**
   * @param text the columns that are known to be STRING, which the files share and this adds to
   */
  static List<DataType> infer(List<SampledFile> files, int columns, BitSet text, Spelling spelling)
      throws IOException {
    return new ColumnTypes(spelling, columns, text).infer(files);
  }

  private List<DataType> infer(List<SampledFile> files) throws IOException {
    List<Disputes> disputes =
        files.stream().map(file -> new Disputes(file.syntax(), lists)).toList();
    List<DataType> types =
        types(
            files,
            file ->
                (type, column, cell, from, to) -> {
                  disputes.get(file).see(column, cell, from, to);
                  add(type, column, null, cell, from, to);
                });
    disputes.forEach(file -> file.settle(text, spelling.decimalMark() == null));
    // A STRING column shows no convention, which may change how the others are read.
    int known;
    do {
      known = text.cardinality();
      RowType row =
          RowType.of(
              withText(types).stream().map(DataType::getLogicalType).toArray(LogicalType[]::new));
      types =
          types(
              files,
              file -> {
                Conventions conventions =
                    files.get(file).conventions(row, Conventions.SEARCHED_BYTES / files.size());
                return (type, column, cell, from, to) ->
                    add(type, column, conventions, cell, from, to);
              });
      text.or(lists.likeThousands());
    } while (text.cardinality() > known);
    return types;
  }

  /** Adds a cell to its column's type. */
  private interface Reading {
    void add(InferredType type, int column, byte[] cell, int from, int to) throws IOException;
  }

  private List<DataType> types(List<SampledFile> files, IntFunction<Reading> readingOfFile)
      throws IOException {
    List<InferredType> types = Stream.generate(InferredType::new).limit(count).toList();
    PatternFit dates = new PatternFit(spelling.datePattern());
    PatternFit timestamps = new PatternFit(spelling.timestampPattern());
    for (int i = 0; i < files.size(); i++) {
      Reading reading = readingOfFile.apply(i);
      files
          .get(i)
          .visit(
              (column, cell, from, to) -> {
                dates.see(column, cell, from, to);
                timestamps.see(column, cell, from, to);
                if (!types.get(column).isString()) {
                  reading.add(types.get(column), column, cell, from, to);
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
    return withText(result);
  }

  private List<DataType> withText(List<DataType> types) {
    return IntStream.range(0, count)
        .mapToObj(i -> text.get(i) ? DataTypes.STRING() : types.get(i))
        .toList();
  }

  /**
   * @param file null to read each value in whichever way it can be read
   */
  private void add(
      InferredType type, int column, @Nullable Conventions file, byte[] cell, int from, int to)
      throws IOException {
    if (date.scanDate(cell, from, to)) {
      DateOrder order = file != null && date.needsOrder() ? file.dateOrder() : null;
      if (file != null && order == null && date.isAmbiguous()) {
        type.addText();
      } else {
        order = order != null ? order : date.shownOrder();
        type.addCell(date.bytes(), 0, date.respell(order == DateOrder.MONTH_FIRST));
      }
    } else if (number.isNumber(cell, from, to)) {
      addNumber(type, column, file, cell, from, to);
    } else if (NumberSpelling.nonFiniteName(new String(cell, from, to - from, UTF_8)) != null) {
      type.addNonFinite();
    } else {
      type.addCell(cell, from, to);
    }
  }

  private void addNumber(
      InferredType type, int column, @Nullable Conventions file, byte[] cell, int from, int to)
      throws IOException {
    DecimalMark mark = DecimalMark.POINT;
    if (NumberSpelling.hasMark(cell, from, to)) {
      mark =
          file == null
              ? Objects.requireNonNullElse(number.shownMark(cell, from, to), mark)
              : file.decimalMark();
    }
    int length = mark == null ? NumberSpelling.INVALID : number.respell(cell, from, to, mark);
    String grouped = length < to - from ? new String(cell, from, to - from, UTF_8) : "";
    if (length == NumberSpelling.INVALID || GROUPED_CODE.matcher(grouped).matches()) {
      type.addText();
      return;
    } else if (file != null
        && mark == DecimalMark.POINT
        && spelling.decimalMark() == null
        && grouped.contains(",")) {
      lists.seeThousands(column, grouped);
    }
    type.addCell(number.bytes(), 0, length);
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
