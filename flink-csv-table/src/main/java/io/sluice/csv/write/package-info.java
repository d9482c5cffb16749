/** From rows to a file's bytes. */
@NullMarked
package io.sluice.csv.write;

import org.jspecify.annotations.NullMarked;
