package io.sluice.kafka.registry;

import org.apache.avro.Schema;
import org.apache.flink.annotation.Internal;

/** What a registry holds under an id. */
@Internal
public sealed interface RegisteredSchema {
  /**
   * @param characters the length of its text, with that of the schemas it refers to
   */
  record Avro(int id, Schema schema, int characters) implements RegisteredSchema {}

  /**
   * @param what such as {@code a PROTOBUF schema}
   */
  record Other(String what) implements RegisteredSchema {}
}
