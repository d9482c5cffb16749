package io.sluice.core.row;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * A MAP or MULTISET: {@link #begin}, set the {@link #key} and {@link #value} and {@link #add} them
 * for each entry, {@link #end}. The last duplicate wins, and entries are stored in key order, so
 * that equal maps have equal bytes.
 */
@Internal
public final class MapTarget extends Target {
  private final ArrayBuilder keys;
  private final ArrayBuilder values;
  private final Target key;
  private final Target value;
  private final boolean keyIsBytes;
  private final Map<byte[], Entry> entries = new TreeMap<>(Arrays::compareUnsigned);
  private int firstFault;

  private record Entry(int index, int firstFault, int endFault) {}

  MapTarget(Label label, RowBuilder row, int field) {
    super(label, row, field);
    List<LogicalType> types = label.type().getChildren();
    LogicalType valueType = types.size() > 1 ? types.get(1) : new IntType(false);
    keys = new ArrayBuilder(types.get(0));
    values = new ArrayBuilder(valueType);
    key = Target.of(label.element(types.get(0), true), keys.element(), 0);
    value = Target.of(label.element(valueType, false), values.element(), 0);
    keyIsBytes = Storage.of(types.get(0)) == Storage.BYTES;
  }

  public Target key() {
    return key;
  }

  public Target value() {
    return value;
  }

  public void begin() {
    keys.begin();
    values.begin();
    entries.clear();
    firstFault = faults().mark();
  }

  public void add() {
    key.requireValue();
    if (!value.type().isNullable()) {
      value.requireValue();
    }
    RowBuilder keyRow = keys.element();
    byte[] identity =
        keyIsBytes && !key.isNull()
            ? keyRow.view().getBinary(0)
            : Arrays.copyOf(keyRow.bytes(), keyRow.size());
    values.add();
    Entry replaced = entries.put(identity, new Entry(keys.add(), firstFault, faults().mark()));
    if (replaced != null) {
      faults().forget(replaced.firstFault(), replaced.endFault());
    }
    firstFault = faults().mark();
  }

  public void end() {
    if (keys.overflowed() || values.overflowed()) {
      rejectAsTooLarge();
      return;
    }
    int[] order = new int[entries.size()];
    int next = 0;
    for (Entry entry : entries.values()) {
      order[next++] = entry.index();
    }
    keys.select(order);
    values.select(order);
    int keySize = keys.size();
    int size = Integer.BYTES + keySize + values.size();
    int at = row.reserve(field, size, size);
    ArrayBuilder.putLow(row.bytes(), at, keySize, Integer.BYTES);
    keys.writeTo(row.bytes(), at + Integer.BYTES);
    values.writeTo(row.bytes(), at + Integer.BYTES + keySize);
  }
}
