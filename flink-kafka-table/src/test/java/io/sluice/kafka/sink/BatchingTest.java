package io.sluice.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchingTest {
  @ParameterizedTest
  @CsvSource({
    "1,     acks,                all,     262144,",
    "16,    buffer.memory,       1048576, 32768,",
    "128,   acks,                all,     131072, 32",
    "2048,  acks,                all,     8192,   100",
    "50000, acks,                all,     4096,   100",
    "2048,  batch.size,          777,     777,    100",
    "2048,  linger.ms,           0,       8192,   0",
    "2048,  delivery.timeout.ms, 30020,   8192,   20"
  })
  void batchesFitThePartitionsAndTheUsersOwnSettings(
      int partitions, String property, String value, String size, String linger) {
    Properties producer = new Properties();
    producer.put("bootstrap.servers", "127.0.0.1:9092");
    producer.put("key.serializer", ByteArraySerializer.class.getName());
    producer.put("value.serializer", ByteArraySerializer.class.getName());
    producer.put(property, value);

    Batching.fit(producer, partitions);

    assertThat(producer.getProperty("batch.size")).isEqualTo(size);
    assertThat(producer.getProperty("linger.ms")).isEqualTo(linger);
  }
}
