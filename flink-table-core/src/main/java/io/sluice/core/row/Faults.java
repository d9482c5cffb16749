package io.sluice.core.row;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The bad values of the row in hand. They are noted, not thrown, so the record is read to its end.
 */
@Internal
public final class Faults {
  private final List<@Nullable BadValue> noted = new ArrayList<>();

  void add(BadValue value) {
    noted.add(value);
  }

  void clear() {
    if (!noted.isEmpty()) {
      noted.clear();
    }
  }

  /** A place in the list, for {@link #forget}. */
  public int mark() {
    return noted.size();
  }

  /** Forgets the faults between two marks, whose value a later duplicate has replaced. */
  public void forget(int from, int to) {
    Collections.fill(noted.subList(from, to), null);
  }

  /** The first fault that drops the row, else the first fault, else null. */
  public @Nullable BadValue worst() {
    BadValue worst = null;
    for (int i = 0; i < noted.size(); i++) {
      BadValue value = noted.get(i);
      if (value != null && (worst == null || (value.dropsRow() && !worst.dropsRow()))) {
        worst = value;
      }
    }
    return worst;
  }
}
