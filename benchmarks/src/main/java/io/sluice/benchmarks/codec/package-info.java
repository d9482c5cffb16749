/** The readers and writers alone, under JMH. */
@NullMarked
package io.sluice.benchmarks.codec;

import org.jspecify.annotations.NullMarked;
