package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.row.Target;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import org.apache.flink.table.types.logical.DoubleType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the fuzzer has found. */
class FindingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"\0\0\0\0011.5", "1.5\1", "E99Infinity", ".NaN", "1d\n", "\n\n0x1p3"})
  void textAroundAFloatingNumberMakesItABadValue(String text) {
    Target target = Target.detached("d", new DoubleType());
    TextParser parser = new TextParser(target, new TimeRules(TextOracle.ZONE, null, "unit"));

    assertThat(parser.tryParse(text.getBytes(UTF_8), 0, text.length())).contains("not a number");
  }
}
