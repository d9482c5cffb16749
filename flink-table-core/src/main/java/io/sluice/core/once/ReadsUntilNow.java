package io.sluice.core.once;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;

/** A source that can stop at the data that has arrived so far, and go on from there another day. */
@Internal
public interface ReadsUntilNow<T, SplitT extends SourceSplit, StateT>
    extends Source<T, SplitT, StateT> {

  /**
   * This source, limited to the data that is there when the run starts.
   *
   * <p>Its readers return {@code END_OF_INPUT} at that limit, also when they were restored with
   * nothing left to read. The caller keeps them open and takes a savepoint. The limit is not part
   * of that state: from it, this source or a later {@code untilNow()} reads just what came after.
   *
   * <p>The result is {@code BOUNDED} only if no later run can find more data, since the caller then
   * closes all event-time windows.
   */
  Source<T, SplitT, StateT> untilNow() throws IOException;
}
