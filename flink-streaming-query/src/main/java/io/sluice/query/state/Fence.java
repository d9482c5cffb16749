package io.sluice.query.state;

import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** Stops a run, in its client or in its job, once it no longer holds its checkpoint location. */
@Internal
public interface Fence extends Serializable {
  /** For a lock that cannot be lost. */
  Fence NONE = () -> {};

  /** Throws unless the run still holds the location. */
  void check() throws IOException;
}
