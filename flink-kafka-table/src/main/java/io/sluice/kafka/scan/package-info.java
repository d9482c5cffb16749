/** Reading topics. */
@NullMarked
package io.sluice.kafka.scan;

import org.jspecify.annotations.NullMarked;
