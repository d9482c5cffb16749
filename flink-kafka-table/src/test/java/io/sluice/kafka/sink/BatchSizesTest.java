package io.sluice.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.Topics;
import io.sluice.localkafka.LocalKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.junit.jupiter.api.Test;

class BatchSizesTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();
  private static final String SIXTEEN = KAFKA.newTopic("sixteen", 16);
  private static final Map<String, String> ONE_MIB = Map.of("buffer.memory", "1048576");

  @Test
  void theBufferHoldsTwoBatchesForEachPartitionThatIsFilled() {
    assertThat(size(SIXTEEN, ONE_MIB, true)).isEqualTo(32 << 10);
    assertThat(size(SIXTEEN, ONE_MIB, false)).isEqualTo(256 << 10);
    assertThat(size(SIXTEEN, Map.of(), true)).isEqualTo(256 << 10);
    assertThat(size("not_there_yet", ONE_MIB, true)).isEqualTo(256 << 10);
  }

  @Test
  void theUsersOwnSizeWins() {
    assertThat(size(SIXTEEN, Map.of("batch.size", "777"), true)).isEqualTo(777);
  }

  private static int size(String topic, Map<String, String> properties, boolean scatters) {
    SinkSettings sink =
        new SinkSettings(
            new Topics(List.of(topic), null),
            new ClientSettings(properties)
                .with(Map.of("bootstrap.servers", KAFKA.bootstrapServers())),
            DeliveryGuarantee.AT_LEAST_ONCE,
            null,
            TransactionNamingStrategy.INCREMENTING,
            true,
            0,
            Duration.ZERO);
    return Integer.parseInt(BatchSizes.addedTo(sink, scatters).get("batch.size").orElseThrow());
  }
}
