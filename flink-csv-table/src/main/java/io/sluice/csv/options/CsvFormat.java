package io.sluice.csv.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * The {@code csv.*} options, parsed and checked.
 *
 * @param findsDelimiter whether each file shows its own delimiter, in place of the syntax's comma
 * @param trimSpaces null where each file is to show it
 */
@Internal
public record CsvFormat(
    Syntax syntax,
    boolean findsDelimiter,
    HeaderMode header,
    boolean allowMissingColumns,
    boolean allowShortRows,
    DoubtfulLines doubtfulLines,
    @Nullable Boolean trimSpaces,
    String charset,
    Spelling spelling)
    implements Serializable {

  /** The delimiters that are found without an option, the likeliest first. */
  public static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

  public static final int MAX_CELLS = 65_536;

  public static final Set<ConfigOption<?>> OPTIONS =
      Set.of(
          CsvOptions.HEADER,
          CsvOptions.IGNORE_FIRST_LINE,
          CsvOptions.ALLOW_MISSING_COLUMNS,
          CsvOptions.ALLOW_SHORT_ROWS,
          CsvOptions.DOUBTFUL_LINES,
          CsvOptions.TRIM_SPACES,
          CsvOptions.FIELD_DELIMITER,
          CsvOptions.LINE_DELIMITER,
          CsvOptions.QUOTE_CHARACTER,
          CsvOptions.DISABLE_QUOTE_CHARACTER,
          CsvOptions.ESCAPE_CHARACTER,
          CsvOptions.COMMENT_PREFIX,
          CsvOptions.ALLOW_COMMENTS,
          CsvOptions.CHARSET,
          CsvOptions.MAX_RECORD_SIZE,
          CsvOptions.NULL_LITERAL,
          CsvOptions.DECIMAL_SEPARATOR,
          CsvOptions.DATE_FORMAT,
          CsvOptions.TIMESTAMP_FORMAT,
          CsvOptions.EPOCH_UNIT,
          CsvOptions.ARRAY_ELEMENT_DELIMITER,
          CsvOptions.ESCAPE_FORMULAS,
          CsvOptions.SCIENTIFIC_DECIMALS,
          CsvOptions.IGNORE_PARSE_ERRORS);

  private static final long HIGHEST_RECORD_LIMIT = 1L << 30;

  public static CsvFormat of(ReadableConfig options, ZoneId sessionZone) {
    return new CsvFormat(
        syntax(options),
        options.getOptional(CsvOptions.FIELD_DELIMITER).isEmpty(),
        header(options),
        options.get(CsvOptions.ALLOW_MISSING_COLUMNS),
        options
            .getOptional(CsvOptions.ALLOW_SHORT_ROWS)
            .orElse(options.get(CsvOptions.ALLOW_MISSING_COLUMNS)),
        options.get(CsvOptions.DOUBTFUL_LINES),
        options.get(CsvOptions.TRIM_SPACES),
        charset(options),
        spelling(options, sessionZone));
  }

  /** Refuses a table with a column that has no text form. */
  public static void requireSupported(RowType table) {
    for (RowType.RowField field : table.getFields()) {
      if (LogicalTypeChecks.hasNested(
          field.getType(), t -> !isNested(t) && !TextParser.supports(t))) {
        throw new ValidationException(
            "Column '%s' is %s, which a CSV cell cannot hold."
                .formatted(field.getName(), field.getType().asSummaryString()));
      }
    }
  }

  /** Whether a cell of this type holds a list of elements. */
  public static boolean isNested(LogicalType type) {
    return type.isAnyOf(
        LogicalTypeRoot.ARRAY, LogicalTypeRoot.ROW, LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET);
  }

  private static Syntax syntax(ReadableConfig options) {
    boolean unquoted = options.get(CsvOptions.DISABLE_QUOTE_CHARACTER);
    if (unquoted && options.getOptional(CsvOptions.QUOTE_CHARACTER).isPresent()) {
      throw conflict(CsvOptions.DISABLE_QUOTE_CHARACTER, CsvOptions.QUOTE_CHARACTER);
    }
    String quote = unquoted ? "" : character(options, CsvOptions.QUOTE_CHARACTER);
    String escape = character(options, CsvOptions.ESCAPE_CHARACTER);
    long maxRecordBytes = options.get(CsvOptions.MAX_RECORD_SIZE).getBytes();
    if (maxRecordBytes < 1 || maxRecordBytes > HIGHEST_RECORD_LIMIT) {
      throw invalid(CsvOptions.MAX_RECORD_SIZE, "must be between 1 byte and 1 gb");
    }
    Syntax syntax =
        new Syntax(
            delimiter(options, CsvOptions.FIELD_DELIMITER).orElse(","),
            delimiter(options, CsvOptions.LINE_DELIMITER).orElse(""),
            quote,
            // A quote that escapes itself is the doubled quote, which is always read.
            escape.equals(quote) ? "" : escape,
            nonEmpty(options, CsvOptions.COMMENT_PREFIX)
                .orElse(options.get(CsvOptions.ALLOW_COMMENTS) ? "#" : ""),
            (int) maxRecordBytes);
    requireDistinct(syntax);
    return syntax;
  }

  private static void requireDistinct(Syntax syntax) {
    Map<ConfigOption<?>, String> texts = new LinkedHashMap<>();
    texts.put(CsvOptions.FIELD_DELIMITER, syntax.delimiter());
    texts.put(CsvOptions.COMMENT_PREFIX, syntax.commentPrefix());
    texts.put(CsvOptions.QUOTE_CHARACTER, syntax.quote());
    texts.put(CsvOptions.ESCAPE_CHARACTER, syntax.escape());
    List<String> lineEnds =
        syntax.lineDelimiter().isEmpty() ? List.of("\n", "\r") : List.of(syntax.lineDelimiter());
    texts.forEach(
        (option, text) -> {
          if (lineEnds.stream().anyMatch(text::contains)) {
            throw conflict(option, CsvOptions.LINE_DELIMITER);
          }
        });
    if (!syntax.commentPrefix().isEmpty()
        && syntax.delimiter().startsWith(syntax.commentPrefix())) {
      throw conflict(CsvOptions.COMMENT_PREFIX, CsvOptions.FIELD_DELIMITER);
    }
    texts.put(CsvOptions.LINE_DELIMITER, syntax.lineDelimiter());
    for (ConfigOption<?> special :
        List.of(CsvOptions.QUOTE_CHARACTER, CsvOptions.ESCAPE_CHARACTER)) {
      String character = texts.getOrDefault(special, "");
      texts.forEach(
          (option, text) -> {
            if (option != special && !character.isEmpty() && text.contains(character)) {
              throw conflict(option, special);
            }
          });
    }
  }

  private static HeaderMode header(ReadableConfig options) {
    if (!options.get(CsvOptions.IGNORE_FIRST_LINE)) {
      return options.get(CsvOptions.HEADER);
    }
    if (options.getOptional(CsvOptions.HEADER).orElse(HeaderMode.SKIP) != HeaderMode.SKIP) {
      throw conflict(CsvOptions.IGNORE_FIRST_LINE, CsvOptions.HEADER);
    }
    return HeaderMode.SKIP;
  }

  private static String charset(ReadableConfig options) {
    String name = options.getOptional(CsvOptions.CHARSET).orElse(UTF_8.name());
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw invalid(CsvOptions.CHARSET, "names no charset that Java knows: " + name);
    }
  }

  private static Spelling spelling(ReadableConfig options, ZoneId zone) {
    String elementDelimiter = delimiter(options, CsvOptions.ARRAY_ELEMENT_DELIMITER).orElse(";");
    if (elementDelimiter.contains("\"")) {
      throw invalid(CsvOptions.ARRAY_ELEMENT_DELIMITER, "must not hold a double quote");
    }
    return new Spelling(
        options.get(CsvOptions.NULL_LITERAL),
        options.getOptional(CsvOptions.DECIMAL_SEPARATOR).map(CsvFormat::decimalMark).orElse(null),
        pattern(options, CsvOptions.DATE_FORMAT),
        pattern(options, CsvOptions.TIMESTAMP_FORMAT),
        new TimeRules(zone, options.get(CsvOptions.EPOCH_UNIT), CsvOptions.EPOCH_UNIT.key()),
        elementDelimiter,
        elementDelimiter.equals(",")
            || options.getOptional(CsvOptions.ARRAY_ELEMENT_DELIMITER).isEmpty(),
        options.get(CsvOptions.ESCAPE_FORMULAS),
        options.get(CsvOptions.SCIENTIFIC_DECIMALS));
  }

  private static DecimalMark decimalMark(String text) {
    return switch (text) {
      case "." -> DecimalMark.POINT;
      case "," -> DecimalMark.COMMA;
      default -> throw invalid(CsvOptions.DECIMAL_SEPARATOR, "must be '.' or ','");
    };
  }

  private static @Nullable TimePattern pattern(
      ReadableConfig options, ConfigOption<String> option) {
    TimePattern pattern =
        nonEmpty(options, option).map(text -> new TimePattern(text, option.key())).orElse(null);
    if (pattern != null) {
      try {
        pattern.printer();
      } catch (IllegalArgumentException e) {
        throw invalid(option, "is not a Java pattern such as dd/MM/yyyy: " + e.getMessage());
      }
    }
    return pattern;
  }

  /** A delimiter may be given with Java's escapes, such as {@code \t}. */
  private static Optional<String> delimiter(ReadableConfig options, ConfigOption<String> option) {
    try {
      return nonEmpty(options, option)
          .map(text -> text.length() == 1 ? text : StringEscapeUtils.unescapeJava(text));
    } catch (IllegalArgumentException e) {
      throw invalid(option, "has a broken escape: " + e.getMessage());
    }
  }

  private static String character(ReadableConfig options, ConfigOption<String> option) {
    String text = options.get(option);
    if (text != null && text.length() != 1) {
      throw invalid(option, "must be one character");
    }
    return text == null ? "" : text;
  }

  private static Optional<String> nonEmpty(ReadableConfig options, ConfigOption<String> option) {
    Optional<String> value = options.getOptional(option);
    if (value.filter(String::isEmpty).isPresent()) {
      throw invalid(option, "must not be empty");
    }
    return value;
  }

  private static ValidationException invalid(ConfigOption<?> option, String reason) {
    return new ValidationException("The option '%s' %s.".formatted(option.key(), reason));
  }

  private static ValidationException conflict(ConfigOption<?> one, ConfigOption<?> other) {
    return new ValidationException(
        "The options '%s' and '%s' clash: change one of them.".formatted(one.key(), other.key()));
  }
}
