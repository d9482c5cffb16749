package io.sluice.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClientCallbackHandler;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

class SaslClientsTest {
  @ParameterizedTest
  @ValueSource(strings = {"OAUTHBEARER", "SCRAM-SHA-512"})
  void eachCopyOfKafkasClientsGetsItsOwn(String mechanism) throws Exception {
    // These register this copy's providers, which would then serve the other copy too.
    Class.forName(OAuthBearerLoginModule.class.getName());
    Class.forName(ScramLoginModule.class.getName());
    SaslClients.installFor(mechanism);

    URL[] jars = {jarOf(ScramLoginModule.class), jarOf(Logger.class)};
    try (URLClassLoader other = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      for (ClassLoader copy : List.of(other, getClass().getClassLoader())) {
        Object handler =
            copy.loadClass(OAuthBearerSaslClientCallbackHandler.class.getName())
                .getConstructor()
                .newInstance();
        SaslClient client =
            Sasl.createSaslClient(
                new String[] {mechanism},
                null,
                "kafka",
                "broker",
                Map.of(),
                (CallbackHandler) handler);
        assertThat(client.getClass().getClassLoader()).isSameAs(copy);
      }
    }
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
