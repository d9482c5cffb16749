package io.sluice.cli;

import io.sluice.cli.gateway.Token;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.api.session.SessionHandle;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.session.Session;

/** The sessions of the gateway's clients. None has the token among its settings. */
final class GatewaySessions extends CatalogSessions {
  private final Token token;
  private final Map<String, SessionHandle> openedWithToken = new ConcurrentHashMap<>();

  GatewaySessions(DefaultContext context, Map<String, Map<String, String>> catalogs, Token token) {
    super(context, catalogs);
    this.token = token;
  }

  @Override
  public synchronized Session openSession(SessionEnvironment asked) {
    Map<String, String> settings = new HashMap<>(asked.getSessionConfig());
    boolean hasToken = token.matches(settings.remove(Token.PROPERTY));
    // Flink's clients send their whole config.yaml, which must not undo what LocalFlink guards.
    settings.remove(DeploymentOptions.TARGET.key());
    settings.remove(TableConfigOptions.RESOURCES_DOWNLOAD_DIR.key());
    settings.keySet().removeIf(key -> key.startsWith("table.catalog-store."));
    Session session =
        super.openSession(
            SessionEnvironment.newBuilder()
                .setSessionEndpointVersion(asked.getSessionEndpointVersion())
                .setSessionName(asked.getSessionName().orElse(null))
                .addSessionConfig(settings)
                .build());
    openedWithToken.values().removeIf(handle -> !isSessionAlive(handle));
    if (hasToken) {
      openedWithToken.put(session.getSessionHandle().toString(), session.getSessionHandle());
    }
    return session;
  }

  boolean wasOpenedWithToken(String handle) {
    return openedWithToken.containsKey(handle);
  }
}
