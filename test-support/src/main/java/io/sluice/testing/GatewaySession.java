package io.sluice.testing;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** A session on a SQL gateway, through its REST API. */
public final class GatewaySession {
  private final RestApi gateway;
  private final String path;

  public GatewaySession(RestApi gateway) throws IOException, InterruptedException {
    this.gateway = gateway;
    JsonNode session = gateway.send("POST", "/v2/sessions", Map.of());
    path = "/v2/sessions/" + session.get("sessionHandle").asText();
  }

  /** Runs a statement to its end, and gives each row as a JSON array. */
  public List<String> rows(String statement) throws IOException, InterruptedException {
    JsonNode operation = gateway.send("POST", path + "/statements", Map.of("statement", statement));
    List<String> rows = new ArrayList<>();
    String next = path + "/operations/" + operation.get("operationHandle").asText() + "/result/0";
    while (next != null) {
      Thread.sleep(50);
      JsonNode page = gateway.get(next);
      page.path("results").path("data").forEach(row -> rows.add(row.get("fields").toString()));
      next = page.path("nextResultUri").textValue();
    }
    return rows;
  }
}
