/** What the sinks share. */
@NullMarked
package io.sluice.core.sink;

import org.jspecify.annotations.NullMarked;
