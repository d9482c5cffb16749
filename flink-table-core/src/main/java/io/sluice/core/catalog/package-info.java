/** What the Kafka and CSV catalogs share. */
@NullMarked
package io.sluice.core.catalog;

import org.jspecify.annotations.NullMarked;
