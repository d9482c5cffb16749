package io.sluice.cli;

import static org.apache.flink.configuration.ExecutionOptions.RUNTIME_MODE;

import io.sluice.cli.gateway.GuardFactory;
import io.sluice.cli.gateway.Token;
import java.net.BindException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactoryUtils;
import org.apache.flink.table.gateway.rest.SqlGatewayRestEndpoint;
import org.apache.flink.table.gateway.rest.SqlGatewayRestEndpointFactory;
import org.apache.flink.table.gateway.service.SqlGatewayServiceImpl;
import org.apache.flink.table.gateway.service.context.DefaultContext;

/** Flink's SQL gateway on a cluster of its own, for those who have the token. */
final class Gateway {
  static final String PORT = "sql-gateway.endpoint.rest.port";

  private Gateway() {}

  /** Starts a gateway that ends with the workspace, and gives its URL. */
  static String start(
      Workspace workspace,
      Configuration settings,
      Map<String, Map<String, String>> catalogs,
      Token token)
      throws Exception {
    DefaultContext context = LocalFlink.start(workspace, settings).context();
    Configuration config = context.getFlinkConfig();
    config.set(RUNTIME_MODE, config.get(RUNTIME_MODE, RuntimeExecutionMode.BATCH));
    GatewaySessions sessions = new GatewaySessions(context, catalogs, token);
    sessions.start();
    workspace.add(sessions::stop);
    // A catalog that cannot be opened is reported here, and not first to a client.
    sessions.closeSession(sessions.open().getSessionHandle());

    Configuration rest = restSettings(config);
    SqlGatewayRestEndpoint endpoint =
        new SqlGatewayRestEndpoint(
            GuardFactory.guard(rest, token, sessions::wasOpenedWithToken),
            new SqlGatewayServiceImpl(sessions));
    workspace.add(endpoint::stop);
    try {
      endpoint.start();
    } catch (BindException e) {
      throw new IllegalArgumentException(
          "The gateway cannot listen on %s:%s. Choose a free port with --port."
              .formatted(rest.get(RestOptions.BIND_ADDRESS), rest.get(RestOptions.BIND_PORT)));
    }
    return endpoint.getRestBaseUrl();
  }

  private static Configuration restSettings(Configuration config) {
    Map<String, String> endpoint =
        new HashMap<>(
            SqlGatewayEndpointFactoryUtils.getEndpointConfig(
                config, SqlGatewayRestEndpointFactory.IDENTIFIER));
    endpoint.putIfAbsent("address", "127.0.0.1");
    endpoint.putIfAbsent("bind-address", "127.0.0.1");
    return SqlGatewayRestEndpointFactory.rebuildRestEndpointOptions(endpoint, config.toMap());
  }
}
