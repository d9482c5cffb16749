/** A small client for Confluent's schema registry API. */
@NullMarked
package io.sluice.kafka.registry;

import org.jspecify.annotations.NullMarked;
