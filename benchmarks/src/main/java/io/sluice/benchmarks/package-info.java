/** The command that measures Sluice beside stock Flink. */
@NullMarked
package io.sluice.benchmarks;

import org.jspecify.annotations.NullMarked;
