/** From records and cells to rows. */
@NullMarked
package io.sluice.csv.read;

import org.jspecify.annotations.NullMarked;
