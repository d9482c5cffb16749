/** Keeps a query's sources open to the end, and reports how far they are. */
@NullMarked
package io.sluice.query.source;

import org.jspecify.annotations.NullMarked;
