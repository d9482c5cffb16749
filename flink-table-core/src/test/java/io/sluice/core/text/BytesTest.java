package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesTest {
  @Test
  void anInvalidByteIsFoundWhereverItStands() {
    byte[] valid = "plain text, Zürich, 北京🚲 and a long run of ASCII to end with".getBytes(UTF_8);
    for (int shift = 0; shift < 10; shift++) {
      for (int at = 0; at < valid.length; at++) {
        int end = shift + valid.length;
        byte[] text = new byte[end + shift];
        Arrays.fill(text, (byte) 0xFF);
        System.arraycopy(valid, 0, text, shift, valid.length);
        assertThat(Utf8.firstInvalid(text, shift, end)).isEqualTo(-1);
        text[shift + at] = valid[at] < 0 ? (byte) 'a' : (byte) 0xE8;
        assertThat(Utf8.firstInvalid(text, shift, end)).isBetween(shift + at - 10, shift + at + 1);
      }
    }
  }

  @Test
  void anOutputTakesAnyPartOfAnArray() {
    Random random = new Random(1);
    ByteOutput out = new ByteOutput();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int i = 0; i < 5_000; i++) {
      byte[] source = new byte[random.nextInt(40)];
      random.nextBytes(source);
      int from = random.nextInt(source.length + 1);
      int length = random.nextInt(source.length - from + 1);
      out.add(source, from, length);
      expected.write(source, from, length);
    }
    assertThat(out.cut(0)).isEqualTo(expected.toByteArray());
  }
}
