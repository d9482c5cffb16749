package io.sluice.csv.catalog;

import java.util.BitSet;
import java.util.regex.Pattern;

/** Tells the columns of lists such as {@code 1,2} or {@code 101,102} from those of numbers. */
final class NumberLists {
  private static final Pattern LIST = Pattern.compile("(0|[1-9]\\d*+)(,(0|[1-9]\\d*+))++");
  private static final int GROUP_DIGITS = 3;

  private final BitSet decimalCommas = new BitSet();
  private final BitSet thousands = new BitSet();
  private final BitSet likeThousands = new BitSet();

  /** Takes a value that is a number only if the comma is the decimal mark. */
  void seeDecimalComma(int column, String value) {
    if (!LIST.matcher(value).matches()) {
      decimalCommas.set(column);
    }
  }

  /** Whether a column outside these has a decimal comma that no list has, as in 3,05. */
  boolean provesDecimalComma(BitSet text) {
    return decimalCommas.stream().anyMatch(column -> !text.get(column));
  }

  /** Takes a value whose commas would group thousands. */
  void seeThousands(int column, String value) {
    boolean mayBeList = value.indexOf(',') == GROUP_DIGITS && LIST.matcher(value).matches();
    (mayBeList ? likeThousands : thousands).set(column);
  }

  /** The columns in which every such value may be a list of three-digit codes. */
  BitSet likeThousands() {
    BitSet lists = (BitSet) likeThousands.clone();
    lists.andNot(thousands);
    return lists;
  }
}
