/** What a scan reads, and what it does with bad records. */
@NullMarked
package io.sluice.core.scan;

import org.jspecify.annotations.NullMarked;
