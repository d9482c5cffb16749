package io.sluice.csv.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A stream that takes back the end of what it gave last. */
final class RewindableInput implements Closeable {
  private final InputStream in;
  private byte[] kept = {};
  private int at;
  private boolean ended;

  RewindableInput(InputStream in) {
    this.in = in;
  }

  /** Reads fewer bytes than wanted only at the end. */
  int read(byte[] into, int from, int wanted) throws IOException {
    int count = Math.min(wanted, kept.length - at);
    System.arraycopy(kept, at, into, from, count);
    at += count;
    if (!ended) {
      count += in.readNBytes(into, from + count, wanted - count);
      ended = count < wanted;
    }
    return count;
  }

  void rewind(byte[] bytes, int from, int to) {
    if (at < kept.length) {
      at -= to - from;
    } else {
      kept = Arrays.copyOfRange(bytes, from, to);
      at = 0;
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
