package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.text.Block;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;

/** The record in hand, as errors and dead letters show it. It moves on with its block's cursor. */
@Internal
public record RawRecord(FileRange range, Block block) {

  public FileText file() {
    return range.file().text();
  }

  public long line() {
    try {
      return range.firstLine() + block.linesBefore();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String place() {
    return file().place(line());
  }

  /** The record without its line end. */
  public String text() {
    return new String(block.bytes(), block.start(), block.end() - block.start(), UTF_8);
  }
}
