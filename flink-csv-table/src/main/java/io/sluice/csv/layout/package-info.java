/**
 * What a file shows about itself: its delimiter, its header, and how it spells numbers and dates.
 */
@NullMarked
package io.sluice.csv.layout;

import org.jspecify.annotations.NullMarked;
