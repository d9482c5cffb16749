package io.sluice.cli.gateway;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.runtime.rest.handler.util.HandlerUtils;
import org.apache.flink.runtime.rest.messages.ErrorResponseBody;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.SimpleChannelInboundHandler;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpObject;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;

/** Passes on the requests of one connection that are admitted, and answers the others. */
final class Guard extends SimpleChannelInboundHandler<HttpObject> {
  private final Admission admission;
  private final Map<String, String> responseHeaders;

  Guard(Admission admission, Map<String, String> responseHeaders) {
    this.admission = admission;
    this.responseHeaders = responseHeaders;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext connection, HttpObject message) {
    if (!(message instanceof FullHttpRequest request)) {
      connection.close();
      return;
    }
    Optional<Admission.Refusal> refusal = admission.check(request);
    if (refusal.isEmpty()) {
      connection.fireChannelRead(request.retain());
      return;
    }
    HttpResponseStatus status = refusal.get().status();
    Map<String, String> headers = new HashMap<>(responseHeaders);
    if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
      headers.put("WWW-Authenticate", "Bearer");
    }
    HandlerUtils.sendErrorResponse(
        connection, false, new ErrorResponseBody(refusal.get().reason()), status, headers);
  }
}
