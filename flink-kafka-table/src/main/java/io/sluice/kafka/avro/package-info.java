/** The {@code avro} and {@code avro-confluent} formats: readers and writers planned per schema. */
@NullMarked
package io.sluice.kafka.avro;

import org.jspecify.annotations.NullMarked;
