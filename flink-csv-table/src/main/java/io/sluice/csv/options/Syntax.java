package io.sluice.csv.options;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * How text is cut into records and cells. An empty quote, escape or comment prefix means none.
 *
 * @param lineDelimiter empty for any of LF, CRLF and CR
 */
@Internal
public record Syntax(
    String delimiter,
    String lineDelimiter,
    String quote,
    String escape,
    String commentPrefix,
    int maxRecordBytes)
    implements Serializable {

  public Syntax withDelimiter(String other) {
    return new Syntax(other, lineDelimiter, quote, escape, commentPrefix, maxRecordBytes);
  }

  /** The syntax in which every line is a record. */
  public Syntax linesOnly() {
    return new Syntax(delimiter, lineDelimiter, "", "", "", maxRecordBytes);
  }

  /**
   * Whether a line's end can be told without reading from the start. It cannot where delimiters may
   * overlap, as in {@code $$$} with the line delimiter {@code $$}.
   */
  public boolean hasDistinctLineEnds() {
    String ends = lineDelimiter.isEmpty() ? "\r\n" : lineDelimiter;
    return ends.chars().distinct().count() == ends.length()
        && ends.chars().noneMatch(character -> delimiter.indexOf(character) >= 0);
  }
}
