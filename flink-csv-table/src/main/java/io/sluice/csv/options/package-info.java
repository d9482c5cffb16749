/** The connector's options, and the values that they are parsed into. */
@NullMarked
package io.sluice.csv.options;

import org.jspecify.annotations.NullMarked;
