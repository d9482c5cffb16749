/** The table source: listing files, handing out splits, and reading them. */
@NullMarked
package io.sluice.csv.scan;

import org.jspecify.annotations.NullMarked;
