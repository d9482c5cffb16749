package io.sluice.query.sink;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a query's whole result, and publishes it when it has changed. Publishing it again does no
 * harm, so it needs no commit: a restored run starts by doing so.
 */
@Internal
public final class WholeResult extends PublishingOperator {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<Row> type;
  private final int @Nullable [] key;
  private final RowOrder order;
  private transient Tally result;
  private transient @Nullable ListState<Row> state;

  public WholeResult(
      Publisher publisher,
      boolean eager,
      TypeInformation<Row> type,
      int @Nullable [] key,
      RowOrder order) {
    super(publisher, eager, true);
    this.type = type;
    this.key = key;
    this.order = order;
    result = new Tally(key);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    result = new Tally(key);
    state =
        context.getOperatorStateStore().getListState(new ListStateDescriptor<>("result-v1", type));
    state.get().forEach(result::add);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    Objects.requireNonNull(state).update(rows());
  }

  @Override
  void add(Row change) {
    int count = result.add(change);
    if (count < 0) {
      throw new IllegalStateException(
          "The query withdrew a row that is not in its result. Does an updating query with no key use NOW(), RAND() or UUID()? Leave that column out.");
    }
    if (count == 0) {
      result.remove(change);
    }
  }

  @Override
  List<Row> batch() {
    List<Row> rows = rows();
    rows.sort(order);
    return rows;
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>(result.entries.size());
    result
        .entries
        .values()
        .forEach(entry -> rows.addAll(Collections.nCopies(entry.count, entry.row)));
    return rows;
  }
}
