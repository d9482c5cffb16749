package io.sluice.kafka.registry;

import java.nio.ByteBuffer;
import org.apache.flink.annotation.Internal;

/** The frame in front of a record whose schema is in a registry: a zero byte, then the id. */
@Internal
public final class WireFormat {
  public static final int FRAME_BYTES = 5;

  private WireFormat() {}

  public static boolean isFramed(byte[] record) {
    return record.length >= FRAME_BYTES && record[0] == 0;
  }

  public static int schemaId(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  public static byte[] frame(int schemaId) {
    return ByteBuffer.allocate(FRAME_BYTES).putInt(1, schemaId).array();
  }
}
