package io.sluice.query.sink;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.Row;

/** Shows or stores a batch of rows, in a task. */
@Internal
public interface Publisher extends Serializable {
  void publish(List<Row> rows) throws IOException;
}
