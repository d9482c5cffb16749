package io.sluice.csv.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Amounts as accountants write them: {@code $1,200.50}, {@code (4.25)}, {@code 7,50- EUR}. */
@Internal
public final class Amounts {
  /** The text before the digits, the digits with their marks, and the text after. */
  private static final Pattern PARTS = Pattern.compile("([^\\d.,]*+)([\\d.,](?:.*\\d)?)(\\D*+)");

  /** A sign such as $ or R$, or what may be a code. Cents are another unit. */
  private static final Pattern CURRENCY =
      Pattern.compile("(?<sign>[A-Z]{0,2}[\\p{Sc}&&[^\u00A2\uFFE0]])|[A-Z]{3}");

  private static final Pattern SPACES = Pattern.compile("\\h+");
  private static final Pattern DASH = Pattern.compile("\\h*\\p{Sc}\\h*-\\h*|\\h*-\\h*\\p{Sc}\\h*");

  /** What may be left around the digits, which {@code n} stands for, once the currency is gone. */
  private static final Set<String> POSITIVE = Set.of("n", "+n");

  private static final Set<String> NEGATIVE = Set.of("-n", "\u2212n", "n-", "(n)");

  private Amounts() {}

  /** The amount as a signed number, with its marks as they were; null if the text is no amount. */
  public static byte @Nullable [] numberOf(String text) {
    if (text.length() > NumberSpelling.MAX_LENGTH) {
      return null;
    }
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      // A spreadsheet's accounting format shows zero as a dash beside the currency sign.
      return DASH.matcher(text).matches() ? new byte[] {'0'} : null;
    }
    String frame = parts.group(1) + "n" + parts.group(3);
    Matcher currency = CURRENCY.matcher(frame);
    if (currency.find()
        && (currency.group("sign") != null || Codes.ALL.contains(currency.group()))) {
      frame = currency.replaceFirst("");
    }
    frame = SPACES.matcher(frame).replaceAll("");
    byte[] number = ((NEGATIVE.contains(frame) ? "-" : "") + parts.group(2)).getBytes(UTF_8);
    boolean isAmount =
        (POSITIVE.contains(frame) || NEGATIVE.contains(frame))
            && new NumberSpelling().isNumber(number, 0, number.length);
    return isAmount ? number : null;
  }

  /** Loaded only once a cell may hold one. */
  private static final class Codes {
    static final Set<String> ALL =
        Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
  }
}
