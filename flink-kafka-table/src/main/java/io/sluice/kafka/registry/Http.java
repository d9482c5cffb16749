package io.sluice.kafka.registry;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * The JDK's HTTP client, with a limit on a reply's size and time, and a way to end its threads.
 * Java 17's has no {@code close}, so it is made in a thread group of its own, which is interrupted.
 * It follows no redirect, so credentials go only where they were meant to.
 */
final class Http implements AutoCloseable {
  static final int MAX_REPLY_BYTES = 4 << 20;

  private final ThreadGroup threads;
  private final ExecutorService executor = Executors.newCachedThreadPool(this::newThread);
  private final HttpClient client;

  record Reply(int status, byte[] body, Optional<String> retryAfter) {}

  static final class ReplyTooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    ReplyTooLarge() {
      super("its reply is larger than the limit of " + (MAX_REPLY_BYTES >> 20) + " MiB");
    }
  }

  Http(RegistrySettings settings) throws IOException {
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(executor);
    if (settings.properties().keySet().stream().anyMatch(key -> key.startsWith("ssl."))) {
      builder.sslContext(sslContext(settings));
    }
    int port = Integer.parseInt(settings.property("proxy.port").orElse("80"));
    settings
        .property("proxy.host")
        .ifPresent(host -> builder.proxy(ProxySelector.of(new InetSocketAddress(host, port))));
    threads = newGroup();
    client = CompletableFuture.supplyAsync(builder::build, executor).join();
  }

  Reply send(HttpRequest request, Duration timeout) throws IOException, InterruptedException {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    HttpResponse.BodyHandler<Void> limited =
        HttpResponse.BodyHandlers.ofByteArrayConsumer(
            chunk -> {
              if (body.size() + chunk.map(bytes -> bytes.length).orElse(0) > MAX_REPLY_BYTES) {
                reply.completeExceptionally(new ReplyTooLarge());
              } else {
                chunk.ifPresent(body::writeBytes);
              }
            });
    Future<?> exchange =
        executor.submit(
            () -> {
              try {
                HttpResponse<Void> head = client.send(request, limited);
                Optional<String> retryAfter = head.headers().firstValue("Retry-After");
                reply.complete(new Reply(head.statusCode(), body.toByteArray(), retryAfter));
              } catch (Exception e) {
                reply.completeExceptionally(e);
              }
            });
    try {
      return reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException("no reply came in time");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      exchange.cancel(true);
    }
  }

  @Override
  public void close() {
    threads.interrupt();
    executor.shutdown();
  }

  /** Kafka's own loader, so that JKS, PKCS12 and PEM stores work as they do for the brokers. */
  private static SSLContext sslContext(RegistrySettings settings) throws IOException {
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      ConfigDef known = new ConfigDef().withClientSslSupport();
      factory.configure(new AbstractConfig(known, settings.properties(), false).values());
      return factory.sslContext();
    } catch (KafkaException e) {
      throw new IOException(
          "The options '%sssl.*' are not usable: %s".formatted(settings.prefix(), e.getMessage()),
          e);
    }
  }

  private Thread newThread(Runnable task) {
    Thread thread = new Thread(threads, task, "sluice-schema-registry");
    thread.setDaemon(true);
    return thread;
  }

  @SuppressWarnings("removal")
  private static ThreadGroup newGroup() {
    ThreadGroup group = new ThreadGroup("sluice-schema-registry");
    // Before Java 19, a parent holds on to any other kind of group for ever.
    group.setDaemon(true);
    return group;
  }
}
