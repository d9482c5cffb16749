/** Writes a query's result to the console, to files or to Kafka. */
@NullMarked
package io.sluice.query.sink;

import org.jspecify.annotations.NullMarked;
