package io.sluice.cli;

import static org.apache.flink.configuration.ExecutionOptions.RUNTIME_MODE;

import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.gateway.SqlGateway;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    description = "Serves your topics and files through Flink's SQL gateway (REST), on loopback.")
final class GatewayCommand implements Callable<Integer> {
  private static final String ENDPOINT = "sql-gateway.endpoint.rest.";

  @Mixin private CatalogFlags flags = new CatalogFlags();

  @Option(names = "--port", paramLabel = "PORT", description = "The port, in place of 8083.")
  private @Nullable Integer port;

  @Override
  public Integer call() throws Exception {
    Map<String, Map<String, String>> catalogs = flags.catalogs();
    Configuration settings = flags.settings();
    if (port != null) {
      settings.setString(ENDPOINT + "port", port.toString());
    }
    try (Workspace workspace = new Workspace()) {
      DefaultContext context = LocalFlink.start(workspace, settings).context();
      Configuration config = context.getFlinkConfig();
      config.set(RUNTIME_MODE, config.get(RUNTIME_MODE, RuntimeExecutionMode.BATCH));
      String address = config.getString(ENDPOINT + "bind-address", "127.0.0.1");
      config.setString(ENDPOINT + "bind-address", address);

      CatalogSessions sessions = new CatalogSessions(context, catalogs);
      SqlGateway gateway = new SqlGateway(config, sessions);
      workspace.add(gateway::stop);
      gateway.start();
      // A catalog that cannot be opened is reported here, and not first to a client.
      sessions.closeSession(sessions.open().getSessionHandle());
      System.out.printf(
          "The SQL gateway is at http://%s:%s. Ctrl-C stops it.%n",
          address, config.getString(ENDPOINT + "port", "8083"));
      gateway.waitUntilStop();
    }
    return ExitCode.OK;
  }
}
