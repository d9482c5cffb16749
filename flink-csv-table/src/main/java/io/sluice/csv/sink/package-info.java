/** The table sink, on Flink's FileSink. */
@NullMarked
package io.sluice.csv.sink;

import org.jspecify.annotations.NullMarked;
