package io.sluice.kafka.avro;

import io.sluice.core.scan.BrokenRecordException;
import java.util.List;

/** Reads one value into the target that it was planned for, or passes over it. */
@FunctionalInterface
interface ValueReader {
  ValueReader NOTHING = in -> {};

  void read(AvroInput in) throws BrokenRecordException;

  static ValueReader union(List<ValueReader> branches) {
    int absent = branches.indexOf(NOTHING);
    if (branches.size() == 2 && absent >= 0) {
      return new OrNull(absent, branches.get(1 - absent));
    }
    ValueReader[] readers = branches.toArray(ValueReader[]::new);
    return in -> readers[in.readIndex(readers.length, "union")].read(in);
  }

  /** A union of null and one type, which {@link Sequence} reads without a call of its own. */
  record OrNull(int nullBranch, ValueReader value) implements ValueReader {
    @Override
    public void read(AvroInput in) throws BrokenRecordException {
      if (in.readIndex(2, "union") != nullBranch) {
        value.read(in);
      }
    }
  }

  /** Values that follow each other, as the fields of a record do. */
  final class Sequence implements ValueReader {
    private final ValueReader[] values;
    private final int[] nullBranches;

    Sequence(List<ValueReader> readers) {
      values =
          readers.stream()
              .map(reader -> reader instanceof OrNull optional ? optional.value() : reader)
              .toArray(ValueReader[]::new);
      nullBranches =
          readers.stream()
              .mapToInt(reader -> reader instanceof OrNull optional ? optional.nullBranch() : -1)
              .toArray();
    }

    @Override
    public void read(AvroInput in) throws BrokenRecordException {
      for (int i = 0; i < values.length; i++) {
        int nullBranch = nullBranches[i];
        if (nullBranch < 0 || in.readIndex(2, "union") != nullBranch) {
          read(values[i], in);
        }
      }
    }

    /** Naming the commonest readers lets the JIT inline them, which saves a tenth of the time. */
    private static void read(ValueReader reader, AvroInput in) throws BrokenRecordException {
      if (reader instanceof ScalarReaders.Text text) {
        text.read(in);
      } else if (reader instanceof ScalarReaders.Whole whole) {
        whole.read(in);
      } else {
        reader.read(in);
      }
    }
  }
}
