package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Takes apart PostgreSQL's {@code {red,blue}}, and JSON's or Python's {@code ["red","blue"]}. */
@Internal
public final class BracketList {
  private static final Pattern ESCAPED_CHARACTER = Pattern.compile("(?s)\\\\(.)");
  private static final Pattern PYTHON_BYTE = Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*+\\\\)x");
  private static final Pattern JSON_VALUE =
      Pattern.compile("(?s)(?i:true|false)|-?\\d[\\d.eE+-]*|[\\[{].*");

  private final String text;
  private final boolean braces;
  private final boolean holdsText;

  /**
   * @param text null for NULL; a list within the list is left as it is written
   */
  public record Element(@Nullable String text, boolean quoted) {}

  private BracketList(String text, boolean holdsText) {
    this.text = text;
    this.holdsText = holdsText;
    braces = text.charAt(0) == '{';
  }

  /** Whether a text that begins with this byte may be taken for a list. */
  public static boolean opens(byte first) {
    return first == '{' || first == '[';
  }

  /**
   * Null if the whole text is not one list.
   *
   * @param holdsText whether the elements are strings, so that {@code [red]} may as well be one
   */
  public static @Nullable List<Element> parse(byte[] cell, int start, int end, boolean holdsText) {
    if (end - start < 2
        || !opens(cell[start])
        || cell[end - 1] != (cell[start] == '{' ? '}' : ']')) {
      return null;
    }
    return new BracketList(new String(cell, start, end - start, UTF_8), holdsText).elements();
  }

  private @Nullable List<Element> elements() {
    List<Element> elements = new ArrayList<>();
    int last = text.length() - 1;
    if (text.substring(1, last).isBlank()) {
      return elements;
    }
    for (int from = 1; from <= last; ) {
      int to = elementEnd(from, last);
      Element element = to < 0 ? null : element(text.substring(from, to).strip());
      if (element == null) {
        return null;
      }
      elements.add(element);
      from = to + 1;
    }
    return elements;
  }

  /** The index of the comma or bracket after an element, or -1. */
  private int elementEnd(int from, int last) {
    int depth = 0;
    int at = from;
    for (; at < last && depth >= 0 && (depth > 0 || text.charAt(at) != ','); at++) {
      char character = text.charAt(at);
      if (isQuote(character)) {
        at = closingQuote(text, at);
      } else if (character == '{' || (!braces && character == '[')) {
        depth++;
      } else if (character == '}' || (!braces && character == ']')) {
        depth--;
      }
    }
    return depth == 0 && at <= last ? at : -1;
  }

  private @Nullable Element element(String written) {
    if (written.isEmpty()) {
      return null;
    } else if (isQuote(written.charAt(0))) {
      int close = closingQuote(written, 0);
      return close == written.length() - 1 ? unescape(written.substring(1, close)) : null;
    } else if (written.equalsIgnoreCase("null") || (!braces && written.equals("None"))) {
      return new Element(null, false);
    }
    boolean mayBeBare = braces || !holdsText || JSON_VALUE.matcher(written).matches();
    return mayBeBare ? new Element(written, false) : null;
  }

  private @Nullable Element unescape(String content) {
    if (content.indexOf('\\') < 0) {
      return new Element(content, true);
    } else if (braces) {
      return new Element(ESCAPED_CHARACTER.matcher(content).replaceAll("$1"), true);
    }
    try {
      String java = PYTHON_BYTE.matcher(content).replaceAll("$1u00");
      return new Element(StringEscapeUtils.unescapeJava(java), true);
    } catch (IllegalArgumentException brokenEscape) {
      return null;
    }
  }

  private boolean isQuote(char character) {
    return character == '"' || (!braces && character == '\'');
  }

  /** At or past the text's end if there is none. */
  private static int closingQuote(String text, int opening) {
    int at = opening + 1;
    while (at < text.length() && text.charAt(at) != text.charAt(opening)) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return at;
  }
}
