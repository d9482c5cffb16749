package io.sluice.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClusterTest {
  /** Some services that speak Kafka's protocol lack DescribeConfigs. */
  @ParameterizedTest
  @EnumSource(names = {"UNSUPPORTED_VERSION", "INVALID_REQUEST", "POLICY_VIOLATION"})
  void aTopicWhoseSettingsAreNotToldIsNotKnownToBeInOrder(Errors refusal) {
    KafkaFutureImpl<Config> reply = new KafkaFutureImpl<>();
    reply.completeExceptionally(refusal.exception());
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "t");
    Admin refusing =
        (Admin)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Admin.class},
                (proxy, method, arguments) -> new DescribeConfigsResult(Map.of(topic, reply)) {});

    assertThat(new Cluster(refusing, new ClientSettings(Map.of())).usesLogAppendTime("t"))
        .isFalse();
  }
}
