package io.sluice.kafka.scan;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Copies a poll's keys or values, and ends the poll once they are too many bytes. Kafka bounds only
 * a fetch, which may be compressed a thousandfold. When a deserializer refuses a record, the
 * consumer logs that, returns the records before it, and begins the next poll with that record.
 */
final class PollBudget implements Deserializer<byte[]> {
  static final int MAX_BYTES = 24 << 20;

  private long taken;

  /** The bytes of the poll that has just ended. The next one starts from none. */
  long reset() {
    long bytes = taken;
    taken = 0;
    return bytes;
  }

  @Override
  public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
    if (data == null) {
      return null;
    } else if (taken >= MAX_BYTES) {
      throw new SerializationException("The poll is full");
    }
    byte[] bytes = new byte[data.remaining()];
    data.get(data.position(), bytes);
    taken += bytes.length;
    return bytes;
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }

  /** Kafka's log line quotes this. */
  @Override
  public String toString() {
    return "(no fault: Sluice ends a poll at %d MiB)".formatted(MAX_BYTES >> 20);
  }
}
