/** The connector {@code csv-table}: CSV files as Flink SQL tables. */
@NullMarked
package io.sluice.csv;

import org.jspecify.annotations.NullMarked;
