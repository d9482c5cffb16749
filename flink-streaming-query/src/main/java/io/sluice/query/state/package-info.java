/** The checkpoint location: its layout, its lock and the state in it. */
@NullMarked
package io.sluice.query.state;

import org.jspecify.annotations.NullMarked;
