package io.sluice.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.localkafka.LocalKafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IdleClustersTest {
  private final ClientSettings settings =
      new ClientSettings(Map.of("bootstrap.servers", LocalKafka.shared().bootstrapServers()));
  private final List<Runnable> timers = new ArrayList<>();
  private final IdleClusters clusters = new IdleClusters(timers::add);

  @AfterEach
  void timePasses() {
    timers.forEach(Runnable::run);
  }

  @Test
  void aConnectionServesItsOwnSettingsUntilItsTimeIsUp() {
    Cluster first = connection(settings);
    assertThat(connection(settings)).isSameAs(first);
    assertThat(connection(settings.with(Map.of("client.id", "other")))).isNotSameAs(first);

    timePasses();
    assertClosed(first);
    assertThat(connection(settings)).isNotSameAs(first);
  }

  @Test
  void aConnectionInUseIsNeitherSharedNorClosed() {
    Cluster first = connection(settings);
    Cluster second =
        clusters.ask(
            settings,
            inUse -> {
              timePasses();
              inUse.topicNames();
              return connection(settings);
            });

    assertThat(second).isNotSameAs(first);
    assertClosed(first);
  }

  @Test
  void aFailedQuestionEndsItsConnection() {
    Cluster first = connection(settings);
    assertThatThrownBy(() -> clusters.ask(settings, cluster -> Integer.valueOf("x")))
        .isInstanceOf(NumberFormatException.class);

    assertClosed(first);
  }

  private Cluster connection(ClientSettings wanted) {
    return clusters.ask(
        wanted,
        cluster -> {
          cluster.topicNames();
          return cluster;
        });
  }

  private static void assertClosed(Cluster cluster) {
    assertThatThrownBy(cluster::topicNames)
        .isInstanceOfAny(KafkaException.class, IllegalStateException.class);
  }
}
