/** What a source offers to runs that process what has arrived, and then stop. */
@NullMarked
package io.sluice.core.once;

import org.jspecify.annotations.NullMarked;
