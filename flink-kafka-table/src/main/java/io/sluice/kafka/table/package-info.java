/** A table's options, checked and parsed once. */
@NullMarked
package io.sluice.kafka.table;

import org.jspecify.annotations.NullMarked;
