/** What the commands that run SQL share: scripts, the two catalogs, and short error messages. */
@NullMarked
package io.sluice.script;

import org.jspecify.annotations.NullMarked;
