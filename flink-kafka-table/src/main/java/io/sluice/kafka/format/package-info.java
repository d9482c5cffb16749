/** How a record's key or value becomes a row, and back. */
@NullMarked
package io.sluice.kafka.format;

import org.jspecify.annotations.NullMarked;
