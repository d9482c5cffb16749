package io.sluice.csv.options;

import org.apache.flink.annotation.Internal;

/** The mark before a number's fraction. The other one may group thousands. */
@Internal
public enum DecimalMark {
  POINT('.'),
  COMMA(',');

  private final char character;

  DecimalMark(char character) {
    this.character = character;
  }

  public char character() {
    return character;
  }

  public DecimalMark other() {
    return this == POINT ? COMMA : POINT;
  }
}
