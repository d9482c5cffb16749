/** Finds column types from JSON and CSV values, without changing any value. */
@NullMarked
package io.sluice.core.infer;

import org.jspecify.annotations.NullMarked;
