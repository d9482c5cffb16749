package io.sluice.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.rest.util.RestMapperUtils;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.jspecify.annotations.Nullable;

/** The rules for which requests the gateway serves. */
final class Admission {
  private static final List<String> LOOPBACK = List.of("127.0.0.1", "localhost", "[::1]");
  private static final Pattern PORT = Pattern.compile(":\\d+$");
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
  private static final Pattern VERSIONS = Pattern.compile("(?:/v\\d+)?/api_versions");
  private static final Pattern SESSIONS = Pattern.compile("(?:/v\\d+)?/sessions(?:/([\\w-]+).*)?");
  private static final int LARGEST_UNTRUSTED_BODY = 1 << 20;

  record Refusal(HttpResponseStatus status, String reason) {}

  private final Configuration endpoint;
  private final Token token;
  private final Predicate<String> openedWithToken;

  Admission(Configuration endpoint, Token token, Predicate<String> openedWithToken) {
    this.endpoint = endpoint;
    this.token = token;
    this.openedWithToken = openedWithToken;
  }

  Optional<Refusal> check(FullHttpRequest request) {
    List<String> hosts = request.headers().getAll("Host");
    if (hosts.size() != 1 || !isOwnHost(hosts.get(0))) {
      return refuse(
          HttpResponseStatus.FORBIDDEN,
          "The request's Host is not this gateway. Use 127.0.0.1 or localhost, or set sql-gateway.endpoint.rest.address to the name.");
    }
    if (!request.headers().getAll("Origin").stream()
        .allMatch(origin -> isAllowedOrigin(origin, hosts.get(0)))) {
      return refuse(
          HttpResponseStatus.FORBIDDEN,
          "The request's Origin is another site. To let that one in, set web.access-control-allow-origin to it.");
    }
    if (!isAuthorized(request)) {
      return refuse(
          HttpResponseStatus.UNAUTHORIZED,
          "The gateway's token is missing or wrong. Send the header 'Authorization: Bearer TOKEN', or open the session with the property '%s'. The token is the gateway's %s, or else was printed as it started."
              .formatted(Token.PROPERTY, Token.VARIABLE));
    }
    return Optional.empty();
  }

  /** A web page can point a name of its own at this machine. The port may be a tunnel's. */
  private boolean isOwnHost(String header) {
    String host = PORT.matcher(header).replaceFirst("").toLowerCase(Locale.ROOT);
    return LOOPBACK.contains(host)
        || host.equalsIgnoreCase(endpoint.get(RestOptions.ADDRESS))
        || host.equalsIgnoreCase(endpoint.get(RestOptions.BIND_ADDRESS));
  }

  private boolean isAllowedOrigin(String origin, String host) {
    return List.of("http://" + host, "https://" + host).contains(origin)
        || origin.equals(endpoint.get(WebOptions.ACCESS_CONTROL_ALLOW_ORIGIN));
  }

  private boolean isAuthorized(FullHttpRequest request) {
    String header = request.headers().get("Authorization");
    if (header != null) {
      Matcher bearer = BEARER.matcher(header);
      return bearer.matches() && token.matches(bearer.group(1));
    }
    // Flink's clients ask this before they open a session.
    if (VERSIONS.matcher(request.uri()).matches()) {
      return true;
    }
    Matcher sessions = SESSIONS.matcher(request.uri());
    if (!sessions.matches()) {
      return false;
    }
    // A session's handle is random, and only its opener is told it.
    return sessions.group(1) != null
        ? openedWithToken.test(sessions.group(1))
        : request.method().equals(HttpMethod.POST) && token.matches(tokenProperty(request));
  }

  private static @Nullable String tokenProperty(FullHttpRequest request) {
    if (request.content().readableBytes() > LARGEST_UNTRUSTED_BODY) {
      return null;
    }
    try {
      return RestMapperUtils.getStrictObjectMapper()
          .readTree(request.content().toString(UTF_8))
          .path("properties")
          .path(Token.PROPERTY)
          .asText();
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private static Optional<Refusal> refuse(HttpResponseStatus status, String reason) {
    return Optional.of(new Refusal(status, reason));
  }
}
