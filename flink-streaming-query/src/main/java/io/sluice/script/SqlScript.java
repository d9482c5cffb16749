package io.sluice.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Splits SQL text into its statements. */
@Internal
public final class SqlScript {
  /** A comment, hint, quoted text, word or other mark. What is never closed runs to the end. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>(?:--|//)[^\\r\\n]*|/\\*(?!\\+).*?\\*/)|/\\*.*?(?:\\*/|\\z)|'[^']*'?|`[^`]*`?|\"[^\"]*\"?|\\w+"
              + "|[^\\s\\uFEFF]",
          Pattern.DOTALL);

  private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

  private SqlScript() {}

  /** A statement without its semicolon, and the line and column, from 1, where it starts. */
  public record Statement(String text, int line, int column) {
    /** The text, moved so that the positions in a parser's errors are those of the script. */
    public String inPlace() {
      return "\n".repeat(line - 1) + " ".repeat(column - 1) + text;
    }
  }

  /** The statements of a UTF-8 file. */
  public static List<Statement> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw new IllegalArgumentException("Could not read the SQL file " + file, e);
    }
  }

  /** The statements of a UTF-8 stream, which an error calls by this name. */
  public static List<Statement> read(InputStream in, String name) throws IOException {
    try {
      return split(UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(name + " is not UTF-8 text. Save it as UTF-8.");
    }
  }

  /** The statements of a script. The last needs no semicolon. */
  public static List<Statement> split(String script) {
    List<Statement> statements = new ArrayList<>();
    Position position = new Position(script);
    List<String> tokens = new ArrayList<>();
    int start = 0;
    int end = 0;
    for (Matcher token = TOKEN.matcher(script); token.find(); ) {
      if (token.group("comment") != null) {
        continue;
      }
      if (!token.group().equals(";") || isInsideStatementSet(tokens)) {
        start = tokens.isEmpty() ? token.start() : start;
        end = token.end();
        tokens.add(token.group());
      } else if (!tokens.isEmpty()) {
        statements.add(position.statement(start, end));
        tokens.clear();
      }
    }
    if (!tokens.isEmpty()) {
      statements.add(position.statement(start, end));
    }
    return statements;
  }

  /** {@code EXECUTE STATEMENT SET BEGIN ...; ...; END} is one statement. */
  private static boolean isInsideStatementSet(List<String> tokens) {
    return !endsWith(tokens, tokens.size(), ";", "END") && opensStatementSet(tokens);
  }

  private static boolean opensStatementSet(List<String> tokens) {
    for (int end = 1; end <= tokens.size(); end++) {
      if (endsWith(tokens, end, "STATEMENT", "SET", "BEGIN")) {
        return true;
      }
    }
    return false;
  }

  private static boolean endsWith(List<String> tokens, int end, String... words) {
    return end >= words.length
        && String.join(" ", tokens.subList(end - words.length, end))
            .equalsIgnoreCase(String.join(" ", words));
  }

  /** Counts lines forwards through a script. */
  private static final class Position {
    private final String script;
    private int counted;
    private int line = 1;
    private int lineStart;

    Position(String script) {
      this.script = script;
    }

    Statement statement(int start, int end) {
      for (Matcher lineEnd = LINE_END.matcher(script).region(counted, start); lineEnd.find(); ) {
        line++;
        lineStart = lineEnd.end();
      }
      counted = start;
      return new Statement(script.substring(start, end), line, start - lineStart + 1);
    }
  }
}
