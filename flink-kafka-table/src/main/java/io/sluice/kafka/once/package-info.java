/** What runs that stop, and resume from their state, need of Kafka. */
@NullMarked
package io.sluice.kafka.once;

import org.jspecify.annotations.NullMarked;
