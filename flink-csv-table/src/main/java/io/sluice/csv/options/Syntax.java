package io.sluice.csv.options;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * How text is cut into records and cells. An empty quote, escape or comment prefix means none.
 *
 * @param lineDelimiter empty for any of LF, CRLF and CR
 * @param backslashQuotes whether a backslash escapes a quote in every quoted cell of this file
 * @param trimsSpaces whether the spaces around this file's unquoted cells are dropped
 */
@Internal
public record Syntax(
    String delimiter,
    String lineDelimiter,
    String quote,
    String escape,
    String commentPrefix,
    int maxRecordBytes,
    boolean backslashQuotes,
    boolean trimsSpaces)
    implements Serializable {

  /** The syntax that options give, before a file has shown its habits. */
  public Syntax(
      String delimiter,
      String lineDelimiter,
      String quote,
      String escape,
      String commentPrefix,
      int maxRecordBytes) {
    this(delimiter, lineDelimiter, quote, escape, commentPrefix, maxRecordBytes, false, false);
  }

  public Syntax withDelimiter(String other) {
    return new Syntax(
        other,
        lineDelimiter,
        quote,
        escape,
        commentPrefix,
        maxRecordBytes,
        backslashQuotes,
        trimsSpaces);
  }

  public Syntax withBackslashQuotes() {
    return new Syntax(
        delimiter, lineDelimiter, quote, escape, commentPrefix, maxRecordBytes, true, trimsSpaces);
  }

  public Syntax withSpacesTrimmed() {
    return new Syntax(
        delimiter,
        lineDelimiter,
        quote,
        escape,
        commentPrefix,
        maxRecordBytes,
        backslashQuotes,
        true);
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
