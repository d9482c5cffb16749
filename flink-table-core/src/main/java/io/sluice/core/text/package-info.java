/** Text to value and value to text, on UTF-8 bytes. */
@NullMarked
package io.sluice.core.text;

import org.jspecify.annotations.NullMarked;
