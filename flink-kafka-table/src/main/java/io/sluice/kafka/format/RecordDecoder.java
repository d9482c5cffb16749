package io.sluice.kafka.format;

import io.sluice.core.scan.BrokenRecordException;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Reads keys or values into the target that it was planned for, on one thread. */
@Internal
public interface RecordDecoder extends AutoCloseable {
  /**
   * Takes the next key or value.
   *
   * @return how many rows it holds; {@link #readRow} is then called that often
   * @throws IOException for a fault that is not the record's, which fails the query in every mode
   */
  int open(byte[] record, String topic) throws BrokenRecordException, IOException;

  /** Fills the target with the next row. A record of several rows is found broken by open. */
  void readRow() throws BrokenRecordException, IOException;

  /**
   * How many rows the last {@link #readRow} found beyond those that {@link #open} counted. It is
   * then called that much more often. JSON sees a second line only at the end of the first.
   */
  default int furtherRows() {
    return 0;
  }

  @Override
  default void close() {}
}
