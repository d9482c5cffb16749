package io.sluice.csv.read;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.Target;

/** A value with two meanings that its file does not settle. It fails the query in every mode. */
final class AmbiguousValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  AmbiguousValue(Target target, String value, String remedy) {
    super(
        new BadValue(target.path(), target.type(), Target.shorten(value), remedy, true).describe());
  }
}
