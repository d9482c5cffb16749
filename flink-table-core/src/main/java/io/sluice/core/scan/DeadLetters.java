package io.sluice.core.scan;

import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * Where a scan puts the records that it cannot read.
 *
 * @param <R> the connector's raw record, with its position
 */
@Internal
public interface DeadLetters<R> extends Closeable {
  void write(R record, String reason) throws IOException;

  /** Returns once all letters written so far are stored for good. */
  void flush() throws IOException;
}
