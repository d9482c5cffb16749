package io.sluice.query.sink;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Counts the additions and retractions of each row of a changelog. */
final class Tally {
  /** The row last added under a key, or the one retracted if none was. */
  static final class Entry {
    Row row;
    int count;
    boolean lastWasAdded;

    Entry(Row row) {
      this.row = row;
    }
  }

  final Map<Row, Entry> entries = new LinkedHashMap<>();
  private final int @Nullable [] key;

  /** Without a key, rows are told apart by all their values. */
  Tally(int @Nullable [] key) {
    this.key = key;
  }

  /** Takes the row over, and returns the count of its key. */
  int add(Row row) {
    boolean adds = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
    row.setKind(RowKind.INSERT);
    Entry entry = entries.computeIfAbsent(identity(row), absent -> new Entry(row));
    entry.count += adds ? 1 : -1;
    entry.lastWasAdded = adds;
    if (adds) {
      entry.row = row;
    }
    return entry.count;
  }

  void remove(Row row) {
    entries.remove(identity(row));
  }

  private Row identity(Row row) {
    return key == null ? row : Row.project(row, key);
  }
}
