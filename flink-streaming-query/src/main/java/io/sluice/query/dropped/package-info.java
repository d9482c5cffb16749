/** Counts the rows that a job leaves out of its result, and tells the user. */
@NullMarked
package io.sluice.query.dropped;

import org.jspecify.annotations.NullMarked;
