package io.sluice.cli.gateway;

import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;

/** Flink asks this about each connection to any of its REST endpoints. */
@Internal
public final class GuardFactory implements InboundChannelHandlerFactory {
  /**
   * The settings of an endpoint that wants the token. They are all that Flink passes on, and the
   * token is none of their entries, so no copy or listing has it.
   *
   * @param openedWithToken whether the session of this handle was opened with {@link
   *     Token#PROPERTY}
   */
  public static Configuration guard(
      Configuration endpoint, Token token, Predicate<String> openedWithToken) {
    return new Guarded(endpoint, new Admission(endpoint, token, openedWithToken));
  }

  @Override
  public int priority() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Optional<ChannelHandler> createHandler(
      Configuration endpoint, Map<String, String> responseHeaders) {
    return endpoint instanceof Guarded guarded
        ? Optional.of(new Guard(guarded.admission, responseHeaders))
        : Optional.empty();
  }

  private static final class Guarded extends Configuration {
    private static final long serialVersionUID = 1L;

    private final transient Admission admission;

    Guarded(Configuration settings, Admission admission) {
      super(settings);
      this.admission = admission;
    }
  }
}
