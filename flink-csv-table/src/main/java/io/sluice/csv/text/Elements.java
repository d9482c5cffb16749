package io.sluice.csv.text;

import org.apache.flink.annotation.Internal;

/**
 * The form of an ARRAY, ROW or MAP cell: elements between delimiters, as in Flink's csv format,
 * with a map's keys and values in turns. An element may stand in double quotes, like a cell. An
 * ARRAY is also read from a {@link BracketList}.
 */
@Internal
public final class Elements {
  public static final byte QUOTE = '"';

  /** A list with no elements, since an empty cell is NULL. */
  public static final Token NONE = new Token("[]");

  /** A list whose only element is NULL. */
  public static final Token ONE_NULL = new Token("[null]");

  /** The one word for a missing value that is not taken for a list of one string. */
  public static final Token DUMPED_NULL = new Token("\\N");

  private Elements() {}
}
