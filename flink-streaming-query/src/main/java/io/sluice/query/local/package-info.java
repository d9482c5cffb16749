/** The Flink cluster inside a command's own process. */
@NullMarked
package io.sluice.query.local;

import org.jspecify.annotations.NullMarked;
