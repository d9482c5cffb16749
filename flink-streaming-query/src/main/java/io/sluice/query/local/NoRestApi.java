package io.sluice.query.local;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.blob.TransientBlobService;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.leaderelection.LeaderElection;
import org.apache.flink.runtime.resourcemanager.ResourceManagerGateway;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rest.handler.legacy.metrics.MetricFetcher;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.runtime.webmonitor.retriever.LeaderGatewayRetriever;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * A cluster must have a REST endpoint, and {@code RestServerEndpoint.start} of Flink 2.2 must bind
 * a port. This one has no routes, and closes as soon as it has started.
 */
final class NoRestApi implements RestEndpointFactory<DispatcherGateway> {
  @Override
  public WebMonitorEndpoint<DispatcherGateway> createRestEndpoint(
      Configuration clusterConfig,
      LeaderGatewayRetriever<DispatcherGateway> dispatcher,
      LeaderGatewayRetriever<ResourceManagerGateway> resources,
      TransientBlobService blobs,
      ScheduledExecutorService executor,
      MetricFetcher metrics,
      LeaderElection election,
      FatalErrorHandler errors)
      throws Exception {
    Configuration config =
        new Configuration(clusterConfig)
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(RestOptions.BIND_PORT, "0");
    RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(config);
    return new WebMonitorEndpoint<>(
        dispatcher,
        config,
        rest,
        resources,
        blobs,
        executor,
        metrics,
        election,
        RestEndpointFactory.createExecutionGraphCache(rest),
        errors) {
      @Override
      protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
          CompletableFuture<String> address) {
        return new ArrayList<>();
      }

      @Override
      public void startInternal() {
        closeAsync();
      }
    };
  }
}
