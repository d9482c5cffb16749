package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.localkafka.LocalKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.CollectionUtil;
import org.apache.kafka.clients.admin.NewTopic;

/** The first statements of a new Kafka catalog, on a broker with 2,000 topics. */
final class ManyTopics {
  static final List<String> COLUMNS = List.of("Topics", "Time", "Slowest", "Target");

  private static final int TOPICS = 2_000;
  private static final int AT_ONCE = 200;
  private static final Duration ALLOWED = Duration.ofSeconds(2);

  private ManyTopics() {}

  static List<String> show(Lab lab) throws Exception {
    return measure(lab, "SHOW TABLES IN c.typed LIKE 'many%'", topics(lab));
  }

  static Workload.Measurement describe(Data data) {
    return lab ->
        measure(
            lab,
            "DESCRIBE c.typed." + lab.store().input(data),
            data.shape().type().getFieldCount() + 3);
  }

  private static int topics(Lab lab) {
    return (int) Math.ceil(TOPICS * lab.settings().scale());
  }

  private static List<String> measure(Lab lab, String statement, int rows) throws Exception {
    LocalKafka kafka = lab.store().kafka();
    createTopics(kafka, topics(lab));
    // Loads the planner, which a session has done before its user types.
    lab.cluster().tables(Map.of()).explainSql("SELECT 1");
    List<Long> nanos = new ArrayList<>();
    for (int run = 0; run < lab.settings().runs(); run++) {
      StreamTableEnvironment tables = lab.cluster().tables(Map.of());
      Outcome outcome =
          Outcome.ofCounting(
              () -> {
                tables.executeSql(Interfaces.kafkaCatalog(kafka));
                return (long)
                    CollectionUtil.iteratorToList(tables.executeSql(statement).collect()).size();
              });
      tables.executeSql("DROP CATALOG c");
      nanos.add(outcome.expect(rows).nanos());
    }
    long slowest = Collections.max(nanos);
    return List.of(
        Figures.count(topics(lab)),
        Figures.millis(Figures.median(nanos)),
        Figures.millis(slowest),
        Figures.target("under " + ALLOWED.toSeconds() + " s", slowest < ALLOWED.toNanos()));
  }

  private static void createTopics(LocalKafka kafka, int count) throws Exception {
    Set<String> existing = kafka.admin().listTopics().names().get();
    List<String> missing =
        IntStream.range(0, count)
            .mapToObj(i -> "many_" + i)
            .filter(name -> !existing.contains(name))
            .toList();
    for (int from = 0; from < missing.size(); from += AT_ONCE) {
      int last = Math.min(from + AT_ONCE, missing.size()) - 1;
      kafka
          .admin()
          .createTopics(
              missing.subList(from, last).stream()
                  .map(name -> new NewTopic(name, 1, (short) 1))
                  .toList())
          .all()
          .get();
      // This one waits until the broker has caught up.
      kafka.createTopic(missing.get(last), 1, Map.of());
    }
  }
}
