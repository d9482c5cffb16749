package io.sluice.cli;

import java.util.Map;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.rest.util.SqlGatewayRestAPIVersion;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.context.SessionContext;
import org.apache.flink.table.gateway.service.session.Session;
import org.apache.flink.table.gateway.service.session.SessionManagerImpl;

/** Opens sessions that have the command line's catalogs, which never reach a catalog store. */
class CatalogSessions extends SessionManagerImpl {
  private final Map<String, Map<String, String>> catalogs;

  CatalogSessions(DefaultContext context, Map<String, Map<String, String>> catalogs) {
    super(context);
    this.catalogs = catalogs;
  }

  @Override
  public synchronized Session openSession(SessionEnvironment environment) {
    Session session = super.openSession(environment);
    try {
      register(catalogs, session.createExecutor().getSessionContext());
      return session;
    } catch (RuntimeException e) {
      closeSession(session.getSessionHandle());
      throw e;
    }
  }

  @SuppressWarnings("deprecation") // Its successor writes to the store.
  private static void register(Map<String, Map<String, String>> catalogs, SessionContext session) {
    CatalogManager manager = session.getSessionState().catalogManager;
    catalogs.forEach(
        (name, options) ->
            manager.registerCatalog(
                name,
                FactoryUtil.createCatalog(
                    name, options, session.getSessionConf(), session.getUserClassloader())));
    catalogs.keySet().stream().findFirst().ifPresent(manager::setCurrentCatalog);
  }

  /** Opens a session with no settings of its own. */
  Session open() {
    return openSession(
        SessionEnvironment.newBuilder()
            .setSessionEndpointVersion(SqlGatewayRestAPIVersion.getDefaultVersion())
            .build());
  }
}
