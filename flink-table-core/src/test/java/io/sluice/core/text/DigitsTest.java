package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.apache.flink.table.data.DecimalData;
import org.junit.jupiter.api.Test;

class DigitsTest {
  private final Random random = new Random(1);
  private final byte[] printed = new byte[TextPrinter.ROOM];

  @Test
  void numbersOfEveryLengthArePrintedAndScannedAsTheJdkDoes() {
    NumberText number = new NumberText();
    for (int i = 0; i < 50_000; i++) {
      long nearPower = BigDecimal.TEN.pow(random.nextInt(19)).longValue() + random.nextInt(-1, 2);
      long value =
          i == 0
              ? Long.MIN_VALUE
              : i % 2 == 0 ? nearPower : random.nextLong() >> random.nextInt(64);
      assertThat(printed(TextPrinter.integer(printed, 0, value))).isEqualTo(Long.toString(value));

      int scale = random.nextInt(19);
      DecimalData decimal = DecimalData.fromUnscaledLong(value / 10, 18, scale);
      String text = printed(TextPrinter.decimal(printed, 0, decimal));
      assertThat(text).isEqualTo(decimal.toBigDecimal().toPlainString());

      // Digits after the end must not be taken, and the array may end right there.
      byte[] bytes = (text + "9".repeat(random.nextInt(10))).getBytes(UTF_8);
      assertThat(number.scan(bytes, 0, text.length())).isTrue();
      assertThat(number.value(bytes, 0, text.length())).isEqualTo(decimal.toBigDecimal());
    }
  }

  @Test
  void aShortDoubleHasItsShortestSpelling() {
    for (int i = 0; i < 50_000; i++) {
      BigDecimal decimal =
          BigDecimal.valueOf(random.nextInt(100_000, 9_999_999), random.nextInt(9));
      BigDecimal signed = (i % 2 == 0 ? decimal : decimal.negate()).stripTrailingZeros();
      assertThat(printed(TextPrinter.shortDouble(printed, 0, signed.doubleValue())))
          .isEqualTo(signed.setScale(Math.max(1, signed.scale())).toPlainString());
    }
    for (double other : new double[] {0.1 + 0.2, 1e7, 1e-4, -0.0, Double.NaN}) {
      assertThat(TextPrinter.shortDouble(printed, 0, other)).isEqualTo(-1);
    }
  }

  private String printed(int end) {
    return new String(printed, 0, end, UTF_8);
  }
}
