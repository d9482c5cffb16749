package io.sluice.localkafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class LocalKafkaTest {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @Test
  void servesAnExtraListenerAndKeepsRecordsThroughAKill() throws Exception {
    try (LocalKafka kafka =
        LocalKafka.builder()
            .listener("LOGIN", "SASL_PLAINTEXT")
            .setting("sasl.enabled.mechanisms", "PLAIN")
            .setting("listener.name.login.plain.sasl.jaas.config", LOGIN + "user_ann=\"pw\";")
            .setting("broker.session.timeout.ms", "2000")
            .start()) {
      String topic = kafka.newTopic("animals", 2);
      kafka.send(List.of(LocalKafka.record(topic, 1, "gone", null)));
      kafka.send(topic, "cat", "dog");
      try (Admin admin =
          Admin.create(
              Map.of(
                  "bootstrap.servers",
                  kafka.bootstrapServers("LOGIN"),
                  "security.protocol",
                  "SASL_PLAINTEXT",
                  "sasl.mechanism",
                  "PLAIN",
                  "sasl.jaas.config",
                  LOGIN + "username=\"ann\" password=\"pw\";"))) {
        assertThat(admin.listTopics().names().get()).containsExactly(topic);
      }

      kafka.kill();
      kafka.restart();

      assertThat(kafka.values(topic)).containsExactly("cat", "dog", null);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "sluice.long", matches = "true")
  void aClusterOfThreeOutlivesALeader() throws Exception {
    try (LocalKafka kafka = LocalKafka.builder().brokers(3).start()) {
      String topic = kafka.newTopic("animals", 1);
      kafka.send(topic, "cat");
      var description = kafka.admin().describeTopics(List.of(topic)).allTopicNames().get();
      int leader = description.get(topic).partitions().get(0).leader().id();

      kafka.kill(leader);
      kafka.send(topic, "dog");
      kafka.restart(leader);

      assertThat(kafka.values(topic)).containsExactly("cat", "dog");
    }
  }

  @Test
  void aBadSettingIsReportedWithTheBrokersLog() {
    assertThatThrownBy(() -> LocalKafka.builder().setting("num.io.threads", "many").start())
        .hasMessageContaining("did not start")
        .hasMessageContaining("num.io.threads");
  }

  @Test
  @Timeout(240)
  void theBrokerEndsWhenItsParentIsKilled(@TempDir Path temp) throws Exception {
    Process parent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temp,
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName())
            .start();
    assertThat(parent.inputReader().readLine()).startsWith("127.0.0.1:");
    ProcessHandle broker = parent.children().findFirst().orElseThrow();

    parent.destroyForcibly();

    // Not onExit: where nothing reaps orphans, as in some containers, a zombie counts as alive.
    while (broker.info().command().isPresent()) {
      Thread.sleep(50);
    }
    assertThat(temp).isEmptyDirectory();
  }

  static final class Parent {
    public static void main(String[] args) throws IOException {
      System.out.println(LocalKafka.shared().bootstrapServers());
      System.in.read();
    }
  }
}
