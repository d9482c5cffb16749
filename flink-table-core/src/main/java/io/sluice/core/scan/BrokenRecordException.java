package io.sluice.core.scan;

import org.apache.flink.annotation.Internal;

/** A record that cannot be taken apart. Its message says why, as a clause without a full stop. */
@Internal
public final class BrokenRecordException extends Exception {
  private static final long serialVersionUID = 1L;

  public BrokenRecordException(String reason) {
    super(reason, null, false, false);
  }
}
