/** Settings and questions for Kafka's clients. */
@NullMarked
package io.sluice.kafka.client;

import org.jspecify.annotations.NullMarked;
