/** The command line of {@code sluice run} and of the jar for {@code flink run}. */
@NullMarked
package io.sluice.query.command;

import org.jspecify.annotations.NullMarked;
