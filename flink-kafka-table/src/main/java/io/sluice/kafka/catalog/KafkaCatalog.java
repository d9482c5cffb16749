package io.sluice.kafka.catalog;

import io.sluice.core.catalog.ReadOnlyCatalog;
import io.sluice.kafka.client.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.factories.Factory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** A cluster's topics as tables. It holds no connection between requests, so none can leak. */
final class KafkaCatalog extends ReadOnlyCatalog {
  private static final String RAW = "kafka";
  private static final String TYPED = "typed";
  private static final String CLUSTER = "cluster";

  /** Flink asks for a table several times as it plans one statement. */
  private static final long KEPT_NANOS = Duration.ofSeconds(3).toNanos();

  private final Connection connection;
  private final TopicFilter filter;
  private final TopicTables tables;
  private final Map<ObjectPath, Recent> recent = new ConcurrentHashMap<>();

  private record Recent(CatalogTable table, long since) {}

  KafkaCatalog(String name, Connection connection, TopicFilter filter, TopicTables tables) {
    super(
        name,
        List.of(RAW, TYPED, CLUSTER),
        "Delete a topic with Kafka's own tools, or hide it with the option 'topics.exclude'.");
    this.connection = connection;
    this.filter = filter;
    this.tables = tables;
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(new CatalogTableFactory(connection, tables.stream()));
  }

  @Override
  protected List<String> tableNames(String database) {
    if (database.equals(CLUSTER)) {
      return Arrays.stream(ClusterTable.values()).map(ClusterTable::toString).toList();
    }
    return ask(cluster -> cluster.topicNames().stream().filter(filter).sorted().toList());
  }

  @Override
  protected boolean hasTable(String database, String name) {
    return findTable(database.equals(TYPED) ? RAW : database, name).isPresent();
  }

  @Override
  protected Optional<CatalogTable> findTable(String database, String name) {
    if (database.equals(CLUSTER)) {
      return Arrays.stream(ClusterTable.values())
          .filter(table -> table.toString().equals(name))
          .findFirst()
          .map(table -> ClusterTableFactory.define(table, connection, filter));
    } else if (!filter.test(name)) {
      return Optional.empty();
    }
    recent.values().removeIf(entry -> System.nanoTime() - entry.since() > KEPT_NANOS);
    ObjectPath path = new ObjectPath(database, name);
    Recent known = recent.get(path);
    if (known != null) {
      return Optional.of(known.table());
    }
    Optional<CatalogTable> found = ask(cluster -> define(cluster, database, name));
    found.ifPresent(table -> recent.put(path, new Recent(table, System.nanoTime())));
    return found;
  }

  private Optional<CatalogTable> define(Cluster cluster, String database, String topic)
      throws IOException {
    List<TopicPartition> partitions = cluster.partitions(List.of(topic)).get(topic);
    if (partitions == null) {
      return Optional.empty();
    } else if (database.equals(RAW)) {
      return Optional.of(tables.raw(topic));
    }
    Payloads payloads =
        new Payloads(
            connection, topic, () -> TopicSample.take(connection.client(), cluster, partitions));
    return Optional.of(tables.typed(topic, payloads.find()));
  }

  private <T> T ask(Question<T> question) {
    try (Cluster cluster = Cluster.connect(connection.client())) {
      return question.ask(cluster);
    } catch (KafkaException | IOException e) {
      throw new CatalogException("Catalog '%s': %s".formatted(getName(), e.getMessage()), e);
    }
  }

  private interface Question<T> {
    T ask(Cluster cluster) throws IOException;
  }
}
