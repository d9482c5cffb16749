/** Timed jobs, and the clusters that run them. */
@NullMarked
package io.sluice.benchmarks.job;

import org.jspecify.annotations.NullMarked;
