package io.sluice.cli;

import io.sluice.cli.gateway.Token;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    description = {
      "Serves your topics and files through Flink's SQL gateway (REST), on loopback.",
      "Clients need its token: " + Token.VARIABLE + ", or else one that is made and printed."
    })
final class GatewayCommand implements Callable<Integer> {
  @Mixin private CatalogFlags flags = new CatalogFlags();

  @Option(names = "--port", paramLabel = "PORT", description = "The port, in place of 8083.")
  private @Nullable Integer port;

  @Override
  public Integer call() throws Exception {
    Map<String, Map<String, String>> catalogs = flags.catalogs();
    Configuration settings = flags.settings();
    if (port != null) {
      settings.setString(Gateway.PORT, port.toString());
    }
    String given = System.getenv().getOrDefault(Token.VARIABLE, "").strip();
    String token = given.isEmpty() ? Token.randomText() : given;
    try (Workspace workspace = new Workspace()) {
      String url = Gateway.start(workspace, settings, catalogs, new Token(token));
      PrintWriter out = ScriptRunner.standardOutput();
      out.println("The SQL gateway is at " + url + ". Ctrl-C stops it.");
      if (given.isEmpty()) {
        out.println("Token: " + token);
      }
      out.flush();
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }
}
