package io.sluice.query;

import io.sluice.query.sink.ConsoleSpool;
import io.sluice.query.state.CheckpointLocation;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What the client holds while a job runs.
 *
 * @param sources the number of sources whose end ends the run; 0 if only a stop does
 * @param settling the time for watermarks to follow the last row
 * @param inProcess whether the job shares the client's heap
 */
record Run(
    CheckpointLocation location,
    Output output,
    ConsoleSpool spool,
    Consumer<String> console,
    int sources,
    Duration settling,
    boolean inProcess) {}
