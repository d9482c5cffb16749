package io.sluice.csv.text;

import io.sluice.csv.options.Syntax;
import java.io.IOException;

/** Lets the fuzzer's short inputs take the path of a large file. */
public final class Boundaries {
  private Boundaries() {}

  public static long firstFrom(FileText file, Syntax syntax, long target) throws IOException {
    return RecordBoundary.firstFrom(file, syntax, 0, target, 6);
  }
}
