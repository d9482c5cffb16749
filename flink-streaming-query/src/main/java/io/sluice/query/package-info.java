/** Runs a query continuously, with no sink DDL. Start with {@link StreamingQuery}. */
@NullMarked
package io.sluice.query;

import org.jspecify.annotations.NullMarked;
