package io.sluice.kafka.registry;

import org.apache.avro.Schema;
import org.apache.flink.annotation.Internal;

/** How the text of an Avro schema is parsed. */
@Internal
public final class SchemaText {
  private SchemaText() {}

  /** Other languages' libraries let odd names and defaults pass, and records of them are sound. */
  public static Schema.Parser parser() {
    return new Schema.Parser().setValidate(false).setValidateDefaults(false);
  }
}
