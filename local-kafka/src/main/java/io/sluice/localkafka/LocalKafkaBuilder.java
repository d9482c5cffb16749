package io.sluice.localkafka;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** Settings for a {@link LocalKafka}. */
public final class LocalKafkaBuilder {
  static final String PLAINTEXT = "PLAINTEXT";
  private static final String CONTROLLER = "CONTROLLER";

  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> protocols =
      new LinkedHashMap<>(Map.of(PLAINTEXT, PLAINTEXT, CONTROLLER, PLAINTEXT));
  private List<String> jvmOptions =
      List.of(
          "-Xmx512m",
          "-Xmn96m",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");
  private int brokers = 1;
  private Map<String, String> login = Map.of();

  LocalKafkaBuilder() {}

  /** The number of brokers, whose ids count from 1. Each is a controller too. */
  public LocalKafkaBuilder brokers(int count) {
    brokers = count;
    return this;
  }

  /** A broker setting, as in {@code server.properties}. */
  public LocalKafkaBuilder setting(String name, String value) {
    settings.put(name, value);
    return this;
  }

  /**
   * One more listener, with a protocol such as {@code SASL_PLAINTEXT} or {@code SSL}. Its address
   * is {@link LocalKafka#bootstrapServers(String)}.
   */
  public LocalKafkaBuilder listener(String name, String securityProtocol) {
    protocols.put(name, securityProtocol);
    return this;
  }

  /**
   * Keeps the machine's other users out: the brokers and controllers ask for a random password,
   * which is in {@link LocalKafka#login()}.
   */
  public LocalKafkaBuilder requireLogin() {
    String password = UUID.randomUUID().toString();
    String module =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"sluice\" password=\"%s\""
            .formatted(password);
    for (String listener : List.of(PLAINTEXT, CONTROLLER)) {
      protocols.put(listener, "SASL_PLAINTEXT");
      settings.put(
          "listener.name.%s.plain.sasl.jaas.config".formatted(listener.toLowerCase(Locale.ROOT)),
          "%s user_sluice=\"%s\";".formatted(module, password));
    }
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put("sasl.mechanism.controller.protocol", "PLAIN");
    login =
        Map.of(
            "security.protocol",
            "SASL_PLAINTEXT",
            "sasl.mechanism",
            "PLAIN",
            "sasl.jaas.config",
            module + ";");
    return this;
  }

  /** Replaces the JVM's options, which favour a quick start over throughput. */
  public LocalKafkaBuilder jvmOptions(String... options) {
    jvmOptions = List.of(options);
    return this;
  }

  /** Starts the brokers, and waits until they serve requests. */
  public LocalKafka start() {
    Map<String, List<String>> addresses = new LinkedHashMap<>();
    for (String listener : protocols.keySet()) {
      addresses.put(
          listener, Stream.generate(() -> "127.0.0.1:" + Ports.free()).limit(brokers).toList());
    }
    String clusterId = Uuid.randomUuid().toString();
    List<Broker> cluster = new ArrayList<>();
    for (int id = 1; id <= brokers; id++) {
      Map<String, String> all = defaults();
      all.putAll(network(id, addresses));
      all.putAll(settings);
      cluster.add(new Broker(clusterId, all, jvmOptions));
    }
    return new LocalKafka(cluster, addresses, login);
  }

  private Map<String, String> network(int id, Map<String, List<String>> addresses) {
    List<String> controllers = addresses.getOrDefault(CONTROLLER, List.of());
    return Map.of(
        "node.id",
        String.valueOf(id),
        "listeners",
        addresses.entrySet().stream()
            .map(listener -> listener.getKey() + "://" + listener.getValue().get(id - 1))
            .collect(joining(",")),
        "listener.security.protocol.map",
        protocols.entrySet().stream()
            .map(listener -> listener.getKey() + ":" + listener.getValue())
            .collect(joining(",")),
        "controller.quorum.voters",
        IntStream.rangeClosed(1, brokers)
            .mapToObj(voter -> voter + "@" + controllers.get(voter - 1))
            .collect(joining(",")));
  }

  private Map<String, String> defaults() {
    String replicas = String.valueOf(Math.min(brokers, 3));
    String majority = String.valueOf(Math.min(brokers, 3) / 2 + 1);
    Map<String, String> defaults = new HashMap<>();
    defaults.put("process.roles", "broker,controller");
    defaults.put("controller.listener.names", CONTROLLER);
    defaults.put("inter.broker.listener.name", PLAINTEXT);
    defaults.put("default.replication.factor", replicas);
    defaults.put("min.insync.replicas", majority);
    defaults.put("offsets.topic.replication.factor", replicas);
    defaults.put("offsets.topic.num.partitions", "1");
    defaults.put("transaction.state.log.replication.factor", replicas);
    defaults.put("transaction.state.log.min.isr", majority);
    defaults.put("transaction.state.log.num.partitions", "1");
    defaults.put("group.initial.rebalance.delay.ms", "0");
    // Sample records carry old timestamps.
    defaults.put("log.retention.ms", "-1");
    defaults.put("log.cleaner.dedupe.buffer.size", String.valueOf(8 << 20));
    // A killed broker cannot register again until its session has run out.
    defaults.put("broker.heartbeat.interval.ms", "250");
    defaults.put("broker.session.timeout.ms", "6000");
    return defaults;
  }
}
