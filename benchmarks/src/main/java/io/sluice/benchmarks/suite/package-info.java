/** The workloads, and how each kind is measured. */
@NullMarked
package io.sluice.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
