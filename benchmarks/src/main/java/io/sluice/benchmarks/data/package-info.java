/** Seeded rows, and the topics and files that hold them. */
@NullMarked
package io.sluice.benchmarks.data;

import org.jspecify.annotations.NullMarked;
