package io.sluice.query.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Publishes the rows that are new, changed or gone since the last batch. */
@Internal
public final class ChangedRows extends PublishingOperator {
  private static final long serialVersionUID = 1L;

  /** A batch that grows to this size goes out early, which bounds the memory it takes. */
  static final int MAX_ROWS = 100_000;

  private final boolean updates;
  private final int @Nullable [] key;
  private final ArrayList<Row> appended = new ArrayList<>();
  private transient Tally changes;

  public ChangedRows(Publisher publisher, boolean eager, boolean updates, int @Nullable [] key) {
    super(publisher, eager, false);
    this.updates = updates;
    this.key = key;
    changes = new Tally(key);
  }

  @Override
  public void open() {
    super.open();
    changes = new Tally(key);
  }

  @Override
  void add(Row change) throws IOException {
    boolean whole = change.getKind() != RowKind.UPDATE_BEFORE;
    if (updates) {
      changes.add(change);
    } else {
      appended.add(change);
    }
    if (whole && appended.size() + changes.entries.size() >= MAX_ROWS) {
      publish();
    }
  }

  @Override
  @Nullable List<Row> batch() {
    List<Row> rows = new ArrayList<>(appended);
    for (Tally.Entry entry : changes.entries.values()) {
      boolean replaced = key != null && entry.lastWasAdded;
      entry.row.setKind(entry.count < 0 ? RowKind.DELETE : RowKind.INSERT);
      rows.addAll(Collections.nCopies(replaced ? 1 : Math.abs(entry.count), entry.row));
    }
    appended.clear();
    changes.entries.clear();
    return rows.isEmpty() ? null : rows;
  }
}
