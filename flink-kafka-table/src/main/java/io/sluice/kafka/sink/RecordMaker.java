package io.sluice.kafka.sink;

import io.sluice.core.row.Target;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.table.Topics;
import java.io.IOException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.DefaultKafkaSinkContext;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema.KafkaSinkContext;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one sink writer into records. */
final class RecordMaker {
  private final Topics topics;
  private final @Nullable String onlyTopic;
  private final Predicate<String> allowsTopic;
  private final Set<String> checkedTopics = new HashSet<>();
  private final boolean upsert;
  private final @Nullable RecordEncoder key;
  private final RecordEncoder value;
  private final @Nullable KafkaPartitioner<RowData> partitioner;
  private final KafkaSinkContext cluster;
  private final int topicColumn;
  private final int headersColumn;
  private final int timestampColumn;

  RecordMaker(Topics topics, RowEncoding encoding, WriterInitContext context, Properties producer)
      throws Exception {
    this.topics = topics;
    onlyTopic = topics.single().orElse(null);
    allowsTopic = topics.matcher();
    upsert = encoding.upsert();
    SerializationSchema.InitializationContext formats =
        context.asSerializationSchemaInitializationContext();
    key = encoding.key() == null ? null : encoding.key().create(formats);
    value = encoding.value().create(formats);
    int writer = context.getTaskInfo().getIndexOfThisSubtask();
    int writers = context.getTaskInfo().getNumberOfParallelSubtasks();
    cluster = new DefaultKafkaSinkContext(writer, writers, producer);
    partitioner = encoding.partitioner();
    if (partitioner != null) {
      partitioner.open(writer, writers);
    }
    topicColumn = encoding.positionOf(RowEncoding.TOPIC);
    headersColumn = encoding.positionOf(RowEncoding.HEADERS);
    timestampColumn = encoding.positionOf(RowEncoding.TIMESTAMP);
  }

  ProducerRecord<byte[], byte[]> make(RowData row) throws IOException {
    String topic = onlyTopic == null ? topicOf(row) : onlyTopic;
    boolean deletes =
        upsert && (row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE);
    byte[] keyBytes = key == null ? null : key.encode(row, topic);
    byte[] valueBytes = deletes ? null : value.encode(row, topic);
    Integer partition =
        partitioner == null
            ? null
            : partitioner.partition(
                row, keyBytes, valueBytes, topic, cluster.getPartitionsForTopic(topic));
    Long timestamp =
        has(row, timestampColumn) ? row.getTimestamp(timestampColumn, 3).getMillisecond() : null;
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, partition, timestamp, keyBytes, valueBytes);
    if (has(row, headersColumn)) {
      addHeaders(row.getMap(headersColumn), record);
    }
    return record;
  }

  private String topicOf(RowData row) throws IOException {
    String topic = has(row, topicColumn) ? row.getString(topicColumn).toString() : null;
    if (topic == null || !(checkedTopics.contains(topic) || allowsTopic.test(topic))) {
      throw new IOException(
          "A row's 'topic' column is %s, which is not among this table's topics: %s."
              .formatted(topic == null ? "NULL" : "'" + Target.shorten(topic) + "'", topics));
    }
    checkedTopics.add(topic);
    return topic;
  }

  private static void addHeaders(MapData headers, ProducerRecord<byte[], byte[]> record)
      throws IOException {
    ArrayData names = headers.keyArray();
    ArrayData values = headers.valueArray();
    for (int i = 0; i < names.size(); i++) {
      if (names.isNullAt(i)) {
        throw new IOException("A row's 'headers' column has a NULL key, which Kafka cannot hold.");
      }
      record
          .headers()
          .add(names.getString(i).toString(), values.isNullAt(i) ? null : values.getBinary(i));
    }
  }

  private static boolean has(RowData row, int column) {
    return column >= 0 && !row.isNullAt(column);
  }
}
