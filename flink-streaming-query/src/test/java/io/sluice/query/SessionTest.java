package io.sluice.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SessionTest {
  @Test
  void theSinkGetsTheCatalogsLoginAndNoneOfItsOtherOptions() {
    Session session = new Session();
    session.bootstrapServers = "127.0.0.1:1";
    session.kafkaOptions.putAll(Map.of("user", "me", "password", "secret", "topics.include", "a"));
    Map<String, String> options = session.clientOptions();
    assertThat(options.keySet())
        .contains("properties.bootstrap.servers")
        .allMatch(key -> key.startsWith("properties."));
    assertThat(options.get("properties.sasl.jaas.config")).contains("password=\"secret\"");
  }
}
