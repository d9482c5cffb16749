package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.core.text.TextParser;
import io.sluice.csv.layout.Layout;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.Cell;
import io.sluice.csv.text.MalformedText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Turns records into a scan's rows. It is planned once per reader, and adjusted for each file. */
@Internal
public final class RowReader {
  private static final long EMPTY_CELL = 0;

  private final TableSpec table;
  private final ScanGate<RawRecord> gate;
  private final RowAssembler assembler;
  private final RowTarget root;
  private final List<CellReader> readers;
  private final Map<FileMetadata, Target> metadata = new EnumMap<>(FileMetadata.class);
  private final @Nullable Target line;
  private final boolean dropsSpareRows;

  // For the file in hand. The columns that feed the filter come first.
  private @Nullable CsvFile file;
  private Cell cell;
  private Runnable[] constants = {};
  private CellReader[] cellReaders = {};
  private int[] cellIndexes = {};
  private int filterCells;

  public RowReader(TableSpec table, ScanPlan plan, ScanGate<RawRecord> gate) {
    this.table = table;
    this.gate = gate;
    Spelling spelling = table.format().spelling();
    assembler = new RowAssembler(plan, table.onError());
    root = columns(assembler, table);
    readers =
        root.fields().stream()
            .sorted(
                Comparator.comparing((Target target) -> !target.feedsFilter())
                    .thenComparing(target -> variesInLength(target.type())))
            .map(target -> new CellReader(target, spelling))
            .toList();
    for (FileMetadata column : FileMetadata.values()) {
      Optional.ofNullable(assembler.metadata(column.key()))
          .ifPresent(target -> metadata.put(column, target));
    }
    line = metadata.remove(FileMetadata.LINE);
    cell = Cell.of(table.format().syntax(), spelling);
    dropsSpareRows = !"".equals(spelling.nullLiteral());
  }

  /** The record's row, which the next call overwrites; or null if it gives none. */
  public @Nullable RowData read(RawRecord record) throws IOException {
    CsvFile current = record.range().file();
    if (current != file) {
      plan(current, record.range().split());
    }
    Block block = record.block();
    Layout layout = current.layout();
    if (block.flaw() != Block.Flaw.NONE
        || !layout.fits(block)
        || (layout.minCells() < layout.width() && block.isBlank())) {
      rejectUnlessEmpty(record);
      return null;
    } else if (dropsSpareRows && block.isBare() && current.spareRows().includes(block.offset())) {
      return null;
    }
    assembler.begin();
    for (Runnable constant : constants) {
      constant.run();
    }
    if (line != null) {
      line.setInteger(record.line());
    }
    try {
      readCells(block, 0, filterCells);
      if (!root.isFilteredOut()) {
        readCells(block, filterCells, cellReaders.length);
        root.end();
      }
    } catch (AmbiguousValue e) {
      throw new BadRecordException("AMBIGUOUS: %s: %s.".formatted(record.place(), e.getMessage()));
    }
    return gate.admit(assembler, record);
  }

  /** The targets of the table's columns. */
  public static RowTarget columns(RowAssembler assembler, TableSpec table) {
    return assembler.valueColumns(
        table.type(), IntStream.range(0, table.type().getFieldCount()).toArray());
  }

  /** Plans how to set a column to a folder's value, which is always in its plain spelling. */
  public static Runnable folderSetter(Target target, String value, TableSpec table) {
    TextParser parser = new TextParser(target, table.format().spelling().time());
    byte[] text = value.getBytes(UTF_8);
    boolean isNull =
        value.isEmpty()
            && !target
                .type()
                .isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING);
    return isNull ? target::clear : () -> parser.parse(text, 0, text.length);
  }

  /** Reading these last keeps their unpredictable branches away from those of the other columns. */
  private static boolean variesInLength(LogicalType type) {
    return !BinaryRowData.isInFixedLengthPart(type);
  }

  private void readCells(Block block, int from, int to) throws IOException {
    byte[] text = block.bytes();
    long[] spans = block.cells();
    int first = block.firstCell();
    CellReader[] columns = cellReaders;
    int[] indexes = cellIndexes;
    int count = block.cellCount();
    for (int i = from; i < to; i++) {
      long span = indexes[i] < count ? spans[first + indexes[i]] : EMPTY_CELL;
      if (Block.isVerbatim(span)) {
        columns[i].readBare(text, Block.from(span), Block.to(span));
      } else {
        columns[i].read(cell, cell.show(block, indexes[i]));
      }
    }
  }

  private void plan(CsvFile next, FileSourceSplit split) {
    file = next;
    cell = Cell.of(next.layout().syntax(), table.format().spelling());
    Map<String, Integer> columnIndexes = new HashMap<>();
    table.type().getFieldNames().forEach(name -> columnIndexes.put(name, columnIndexes.size()));
    int[] cellOfColumn = new int[columnIndexes.size()];
    Arrays.fill(cellOfColumn, Layout.UNUSED);
    int[] columnOfCell = next.layout().columnOfCell();
    for (int index = 0; index < columnOfCell.length; index++) {
      if (columnOfCell[index] != Layout.UNUSED) {
        cellOfColumn[columnOfCell[index]] = index;
      }
    }
    List<Runnable> fixed = new ArrayList<>();
    List<CellReader> fromCells = new ArrayList<>();
    cellIndexes = new int[readers.size()];
    for (CellReader reader : readers) {
      Target target = reader.target();
      int column = requireNonNull(columnIndexes.get(target.name()));
      boolean inCell = cellOfColumn[column] != Layout.UNUSED;
      if (next.folderValues().containsKey(column)
          && (!inCell || table.partitionKeys().contains(target.name()))) {
        next.folderValues()
            .get(column)
            .ifPresent(value -> fixed.add(folderSetter(target, value, table)));
      } else if (inCell) {
        reader.use(next.conventions());
        cellIndexes[fromCells.size()] = cellOfColumn[column];
        fromCells.add(reader);
      }
    }
    metadata.forEach((column, target) -> fixed.add(column.setter(target, split)));
    constants = fixed.toArray(Runnable[]::new);
    cellReaders = fromCells.toArray(CellReader[]::new);
    filterCells = (int) fromCells.stream().filter(reader -> reader.target().feedsFilter()).count();
  }

  private void rejectUnlessEmpty(RawRecord record) throws IOException {
    Block block = record.block();
    switch (block.flaw()) {
      case RUNAWAY_QUOTE -> throw MalformedText.unclosedQuote(0).in(record.file(), record.line());
      case TEXT_AFTER_QUOTE ->
          gate.rejectBroken(
              record,
              "text follows a cell's closing quote; double the quotes within a quoted cell, or set '"
                  + CsvOptions.ESCAPE_CHARACTER.key()
                  + "' or '"
                  + CsvOptions.DISABLE_QUOTE_CHARACTER.key()
                  + "'");
      case TOO_MANY_CELLS ->
          gate.rejectBroken(record, "it has more than " + CsvFormat.MAX_CELLS + " cells");
      case NONE -> {
        if (!block.isBlank() && !block.isBare()) {
          gate.rejectBroken(record, wrongCount(record));
        }
      }
    }
  }

  private String wrongCount(RawRecord record) {
    Layout layout = record.range().file().layout();
    int count = record.block().cellCount();
    String fault =
        "it has %d %s, but ".formatted(count, count == 1 ? "cell" : "cells")
            + (layout.named()
                ? "the header has " + layout.width()
                : "the table has %d columns, and no header names them; check '%s' and '%s'"
                    .formatted(
                        layout.width(), CsvOptions.FIELD_DELIMITER.key(), CsvOptions.HEADER.key()));
    if (layout.syntax().escape().isEmpty() && record.text().contains("\\\"")) {
      return "%s; if a backslash escapes its quotes, set '%s' = '\\'"
          .formatted(fault, CsvOptions.ESCAPE_CHARACTER.key());
    } else if (record.text().startsWith("#")) {
      return "%s; if it is a comment, set '%s' = '#'"
          .formatted(fault, CsvOptions.COMMENT_PREFIX.key());
    } else if (count < layout.width() && !table.format().allowShortRows()) {
      ConfigOption<?> option =
          table.format().allowMissingColumns()
              ? CsvOptions.ALLOW_SHORT_ROWS
              : CsvOptions.ALLOW_MISSING_COLUMNS;
      return "%s; if its last cells are left out as empty, set '%s' = 'true'"
          .formatted(fault, option.key());
    } else if (layout.named() && count > layout.width()) {
      return fault
          + "; quote a cell that holds the delimiter, or give the header a name for each cell";
    }
    return fault;
  }
}
