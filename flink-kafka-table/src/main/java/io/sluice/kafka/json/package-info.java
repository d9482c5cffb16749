/** The {@code json} format, on Jackson's tokenizer and generator. */
@NullMarked
package io.sluice.kafka.json;

import org.jspecify.annotations.NullMarked;
