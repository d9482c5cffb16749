/** The catalog {@code csv}: a folder's files and subfolders as tables, with inferred columns. */
@NullMarked
package io.sluice.csv.catalog;

import org.jspecify.annotations.NullMarked;
