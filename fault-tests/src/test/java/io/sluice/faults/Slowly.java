package io.sluice.faults;

import java.util.concurrent.locks.LockSupport;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;

/** Holds each row up, so that checkpoints and faults find readers in the middle of their data. */
public final class Slowly extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  /** The job parameter for the time that each row takes. */
  static final String PAUSE = "slowly.nanos";

  private long nanos;

  @Override
  public void open(FunctionContext context) {
    nanos = Long.parseLong(context.getJobParameter(PAUSE, "500000"));
  }

  public @DataTypeHint("BIGINT NOT NULL") Long eval(Long id) {
    LockSupport.parkNanos(nanos);
    return id;
  }
}
