/** Kafka topics as Flink SQL tables: the {@code kafka-table} connector and its builder. */
@NullMarked
package io.sluice.kafka;

import org.jspecify.annotations.NullMarked;
