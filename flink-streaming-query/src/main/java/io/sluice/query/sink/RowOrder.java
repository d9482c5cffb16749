package io.sluice.query.sink;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Orders rows as the query's ORDER BY does, and then by all their columns. NULL is the least. */
@Internal
public final class RowOrder implements Comparator<Row>, Serializable {
  private static final long serialVersionUID = 1L;

  private record Term(int column, int sign) implements Serializable {}

  private final ArrayList<Term> terms = new ArrayList<>();

  /** {@code orderBy} has terms such as {@code total DESC}; those not in the result are left out. */
  public RowOrder(List<String> columns, List<String> orderBy) {
    for (String term : orderBy) {
      int column = columns.indexOf(term.replaceFirst(" (ASC|DESC)$", ""));
      if (column >= 0) {
        terms.add(new Term(column, term.endsWith(" DESC") ? -1 : 1));
      }
    }
    IntStream.range(0, columns.size()).forEach(column -> terms.add(new Term(column, 1)));
  }

  @Override
  public int compare(Row left, Row right) {
    for (Term term : terms) {
      int order = compareValues(left.getField(term.column), right.getField(term.column));
      if (order != 0) {
        return order * term.sign;
      }
    }
    return 0;
  }

  @SuppressWarnings("unchecked") // The values of one column are of one class.
  private static int compareValues(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    return left instanceof Comparable<?> ? ((Comparable<Object>) left).compareTo(right) : 0;
  }
}
