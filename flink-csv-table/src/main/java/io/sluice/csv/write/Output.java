package io.sluice.csv.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.ByteOutput;
import io.sluice.csv.text.Token;
import org.apache.flink.annotation.Internal;

/** Bytes on their way to a file. */
@Internal
public final class Output extends ByteOutput {
  void add(Token token) {
    if (token.length() == 1) {
      add(token.first());
    } else {
      add(token.bytes());
    }
  }

  void add(String text) {
    add(text.getBytes(UTF_8));
  }
}
