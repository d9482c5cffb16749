/** Takes jobs to the command's cluster, and their rows back, with no port in between. */
@NullMarked
package io.sluice.cli.jobs;

import org.jspecify.annotations.NullMarked;
