package io.sluice.kafka.client;

import java.security.Provider;
import java.security.Security;
import java.util.Map;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import javax.security.sasl.SaslException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Gives each copy of Kafka's clients in a JVM its own SASL code. Kafka registers that code with the
 * JVM, where the first copy wins; it then refuses OAUTHBEARER to the others, such as the stock
 * connector's or the next job's. This class may outlive its job's class loader, so it needs no
 * other class from there.
 */
@Internal
public final class SaslClients extends Provider implements SaslClientFactory {
  private static final long serialVersionUID = 1L;
  private static final String HANDLER = ".auth.AuthenticateCallbackHandler";
  private static final String SCRAM = ".scram.internals.ScramSaslClient$ScramSaslClientFactory";
  private static final Map<String, String> FACTORIES =
      Map.of(
          "OAUTHBEARER",
          ".oauthbearer.internals.OAuthBearerSaslClient$OAuthBearerSaslClientFactory",
          "SCRAM-SHA-256",
          SCRAM,
          "SCRAM-SHA-512",
          SCRAM);

  /** For the JDK, which makes its factories by reflection. */
  public SaslClients() {
    super("Sluice SASL", "1", "Finds the SASL client of the Kafka clients that ask for one");
    for (String mechanism : FACTORIES.keySet()) {
      put("SaslClientFactory." + mechanism, SaslClients.class.getName());
    }
  }

  /**
   * Puts this in front of Kafka's own providers, once in a JVM, if the mechanism has need of it.
   */
  static void installFor(@Nullable String mechanism) {
    if (mechanism != null && FACTORIES.containsKey(mechanism)) {
      Security.insertProviderAt(new SaslClients(), 1);
    }
  }

  /** Null, which makes the JDK ask the next provider, for a caller that is not Kafka's. */
  @Override
  public @Nullable SaslClient createSaslClient(
      String[] mechanisms,
      String user,
      String protocol,
      String server,
      Map<String, ?> settings,
      @Nullable CallbackHandler handler)
      throws SaslException {
    String factory = FACTORIES.get(mechanisms[0]);
    Class<?> api = handler == null ? null : kafkasInterface(handler.getClass());
    if (factory == null || api == null) {
      return null;
    }
    try {
      return Class.forName(api.getName().replace(HANDLER, factory), true, api.getClassLoader())
          .asSubclass(SaslClientFactory.class)
          .getConstructor()
          .newInstance()
          .createSaslClient(mechanisms, user, protocol, server, settings, handler);
    } catch (ReflectiveOperationException anotherLayout) {
      return null;
    }
  }

  @Override
  public String[] getMechanismNames(Map<String, ?> settings) {
    return FACTORIES.keySet().toArray(new String[0]);
  }

  private static @Nullable Class<?> kafkasInterface(Class<?> handler) {
    for (Class<?> type = handler; type != null; type = type.getSuperclass()) {
      for (Class<?> api : type.getInterfaces()) {
        if (api.getName().endsWith(HANDLER)) {
          return api;
        }
      }
    }
    return null;
  }
}
