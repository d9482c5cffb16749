package io.sluice.core.row;

import org.apache.flink.table.types.logical.LogicalType;

/**
 * How a target is known, to a format and in errors.
 *
 * @param name the field's name in the record
 * @param path the column as the user declared it, such as {@code buyer.address.city}
 * @param key whether it is a key or part of one, for which NULL never replaces a bad value
 */
record Label(String name, String path, LogicalType type, boolean key, Faults faults) {

  Label field(String field, LogicalType fieldType) {
    return new Label(field, path + "." + field, fieldType, key, faults);
  }

  Label element(LogicalType elementType, boolean isKey) {
    return new Label(name, path + (isKey ? " (a key)" : "[]"), elementType, key || isKey, faults);
  }
}
