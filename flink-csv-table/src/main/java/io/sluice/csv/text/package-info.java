/** From a file's bytes to records and cells. */
@NullMarked
package io.sluice.csv.text;

import org.jspecify.annotations.NullMarked;
