/** Streams, collections and sources as tables, and the way back. Start with {@link Tables}. */
@NullMarked
package io.sluice.bridge;

import org.jspecify.annotations.NullMarked;
