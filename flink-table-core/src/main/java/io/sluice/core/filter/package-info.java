/** Pushed filters, in a form that sources can test and prune by. */
@NullMarked
package io.sluice.core.filter;

import org.jspecify.annotations.NullMarked;
