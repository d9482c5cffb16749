package io.sluice.fuzz;

import java.util.List;
import java.util.Map;

/**
 * A value as an independent reader found it. A NULL is Java's null.
 *
 * @param text a scalar's value, or the text of anything else
 * @param fields those of an object, else null
 * @param elements those of an array, else null
 */
record Node(String text, boolean quoted, Map<String, Node> fields, List<Node> elements) {
  static Node scalar(Object value) {
    return new Node(value.toString(), true, null, null);
  }
}
