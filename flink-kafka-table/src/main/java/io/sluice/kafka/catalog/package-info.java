/** A Kafka cluster as a catalog. */
@NullMarked
package io.sluice.kafka.catalog;

import org.jspecify.annotations.NullMarked;
