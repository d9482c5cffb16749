package io.sluice.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.RandomData;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The same rows in a connector's storage and in memory. Each ends in three metadata columns: a
 * number {@code pos}, a text {@code place} and a time {@code stamp}.
 *
 * @param declaration what follows the physical columns in the table's DDL, from a comma on
 */
record Purchases(String declaration, List<Row> rows, boolean upserts) {
  private static final int PARTS = 3;
  private static final int ROWS = 36;

  static Purchases inTopic(boolean upserts) {
    LocalKafka kafka = LocalKafka.shared();
    String topic = kafka.newTopic("purchases", PARTS);
    RandomData data = new RandomData(1);
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    Map<Integer, Row> rows = new HashMap<>();
    long[] offsets = new long[PARTS];
    for (int id = 0; id < ROWS; id++) {
      int key = data.random().nextInt(20);
      int partition = key % PARTS;
      Purchase purchase = Purchase.random(data, id, key);
      Instant stamp = Purchase.time(id / PARTS + data.random().nextInt(3));
      boolean deletes = upserts && id % 7 == 6;
      records.add(
          new ProducerRecord<>(
              topic,
              partition,
              stamp.toEpochMilli(),
              purchase.keyJson().getBytes(UTF_8),
              deletes ? null : purchase.json().getBytes(UTF_8)));
      Row row = Row.join(purchase.row(), Row.of(offsets[partition]++, topic, stamp));
      rows.compute(upserts ? key : id, (unused, last) -> deletes ? null : row);
    }
    kafka.send(records);
    return new Purchases(
        """
        , pos BIGINT METADATA FROM 'offset' VIRTUAL, place STRING METADATA FROM 'topic' VIRTUAL,
        stamp TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL %s
        ) WITH ('connector' = 'kafka-table', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'format' = 'json', 'scan.bounded.mode' = 'latest-offset' %s"""
            .formatted(
                upserts ? ", PRIMARY KEY (k) NOT ENFORCED" : "",
                topic,
                kafka.bootstrapServers(),
                upserts ? ", 'key.format' = 'json'" : ""),
        List.copyOf(rows.values()),
        upserts);
  }

  static Purchases inFiles(Path folder) throws IOException {
    RandomData data = new RandomData(2);
    List<Row> rows = new ArrayList<>();
    for (int part = 0; part < PARTS; part++) {
      List<Purchase> purchases = new ArrayList<>();
      List<String> lines = new ArrayList<>(List.of(Purchase.csvHeader()));
      for (int id = part; id < ROWS; id += PARTS) {
        purchases.add(Purchase.random(data, id, data.random().nextInt(20)));
        lines.add(purchases.get(purchases.size() - 1).csv());
      }
      Path file = Files.write(folder.resolve("part" + part + ".csv"), lines);
      Instant stamp = Purchase.time(4 * part + 3);
      Files.setLastModifiedTime(file, FileTime.from(stamp));
      Row metadata = Row.of(Files.size(file), file.getFileName().toString(), stamp);
      purchases.forEach(purchase -> rows.add(Row.join(purchase.row(), metadata)));
    }
    return new Purchases(
        """
        , pos BIGINT METADATA FROM 'file.size' VIRTUAL, place STRING METADATA FROM 'file.name' VIRTUAL,
        stamp TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time' VIRTUAL
        ) WITH ('connector' = 'csv-table', 'path' = '%s'"""
            .formatted(folder),
        rows,
        false);
  }

  /** Declares the table {@code t} on the connector. */
  void declare(Sql sql, boolean watermark) {
    String clause =
        watermark ? ", WATERMARK FOR seen AS seen - INTERVAL '1' DAY\n) WITH" : ") WITH";
    sql.run("CREATE TABLE t (" + Purchase.COLUMNS + declaration.replace(") WITH", clause) + ")");
  }

  /** Makes {@code t} a view of the rows in memory, into which nothing is pushed. */
  void hold(Sql sql) {
    String all = Purchase.COLUMNS + ", pos BIGINT, place STRING, stamp TIMESTAMP_LTZ(3)";
    sql.tables()
        .createTemporaryView(
            "t",
            sql.streams()
                .fromData(rows, ExternalTypeInfo.of(DataTypes.of(RandomData.columns(all)))));
  }
}
