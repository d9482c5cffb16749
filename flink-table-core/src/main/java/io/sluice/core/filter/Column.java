package io.sluice.core.filter;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** A column or nested field of a table, named in a way that projections do not change. */
@Internal
public sealed interface Column extends Serializable {
  /** The index of the outermost of these columns that is this one or holds it, or -1. */
  default int outermostIn(List<Column> columns) {
    return columns.indexOf(this);
  }

  /** A physical column by its index, then any nested fields by theirs. */
  record Physical(List<Integer> path) implements Column {
    public Physical {
      path = List.copyOf(path);
    }

    public static Physical of(int... path) {
      return new Physical(Arrays.stream(path).boxed().toList());
    }

    public Physical field(int index) {
      return new Physical(Stream.concat(path.stream(), Stream.of(index)).toList());
    }

    /** Whether the other is this column or a field within it. */
    public boolean contains(Column other) {
      return other instanceof Physical inner
          && inner.path.size() >= path.size()
          && inner.path.subList(0, path.size()).equals(path);
    }

    @Override
    public int outermostIn(List<Column> columns) {
      for (int depth = 1; depth <= path.size(); depth++) {
        int index = columns.indexOf(new Physical(path.subList(0, depth)));
        if (index >= 0) {
          return index;
        }
      }
      return -1;
    }
  }

  record Metadata(String key) implements Column {}
}
