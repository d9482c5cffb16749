/** Real Kafka brokers on loopback, for the demo, tests and benchmarks. */
@NullMarked
package io.sluice.localkafka;

import org.jspecify.annotations.NullMarked;
