/** Builds Flink's binary rows straight from a format's bytes. */
@NullMarked
package io.sluice.core.row;

import org.jspecify.annotations.NullMarked;
