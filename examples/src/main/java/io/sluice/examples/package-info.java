/** Runnable jobs. Each class says which arguments it takes. */
@NullMarked
package io.sluice.examples;

import org.jspecify.annotations.NullMarked;
