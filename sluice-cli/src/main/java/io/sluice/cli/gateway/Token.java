package io.sluice.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The gateway's password. No record, so that it prints nowhere by accident. */
@Internal
public final class Token {
  public static final String VARIABLE = "SLUICE_GATEWAY_TOKEN";

  /** The session property, for clients that cannot send a header. */
  public static final String PROPERTY = "sluice.token";

  private final String text;

  public Token(String text) {
    if (!text.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException(
          VARIABLE
              + " must fit into an HTTP header. Use ASCII letters, digits and punctuation, and no space.");
    }
    this.text = text;
  }

  public static String randomText() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Takes as long for a near miss as for any other. */
  public boolean matches(@Nullable String given) {
    return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), text.getBytes(UTF_8));
  }
}
