package io.sluice.kafka.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Flink's Kafka writer, given rows, which gathers an upsert table's changes by key if asked to. */
final class RowWriter
    implements PrecommittingStatefulSinkWriter<RowData, KafkaWriterState, KafkaCommittable> {
  private static final Logger LOG = LoggerFactory.getLogger(RowWriter.class);

  private final PrecommittingStatefulSinkWriter<
          ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
      writer;
  private final RecordMaker records;
  private final SinkSettings settings;
  private final ProcessingTimeService clock;
  private final Map<Key, ProducerRecord<byte[], byte[]>> gathered = new LinkedHashMap<>();
  private @Nullable Context rowContext;
  private boolean timerSet;

  private record Key(String topic, ByteBuffer bytes) {}

  RowWriter(
      PrecommittingStatefulSinkWriter<
              ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
          writer,
      RecordMaker records,
      SinkSettings settings,
      ProcessingTimeService clock) {
    this.writer = writer;
    this.records = records;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public void write(RowData row, Context context) throws IOException, InterruptedException {
    ProducerRecord<byte[], byte[]> record = records.make(row);
    if (settings.bufferRows() == 0) {
      writer.write(record, context);
      return;
    }
    rowContext = context;
    gathered.put(new Key(record.topic(), ByteBuffer.wrap(record.key())), record);
    if (gathered.size() >= settings.bufferRows()) {
      writeGathered();
    } else if (!timerSet) {
      timerSet = true;
      clock.registerTimer(
          clock.getCurrentProcessingTime() + settings.bufferInterval().toMillis(),
          time -> {
            timerSet = false;
            writeGathered();
          });
    }
  }

  private void writeGathered() throws IOException, InterruptedException {
    for (ProducerRecord<byte[], byte[]> record : gathered.values()) {
      writer.write(record, requireNonNull(rowContext));
    }
    gathered.clear();
  }

  @Override
  public void flush(boolean endOfInput) throws IOException, InterruptedException {
    writeGathered();
    writer.flush(endOfInput);
  }

  @Override
  public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
    return writer.prepareCommit();
  }

  @Override
  public List<KafkaWriterState> snapshotState(long checkpointId) throws IOException {
    return writer.snapshotState(checkpointId);
  }

  @Override
  public void close() {
    gathered.clear();
    try {
      writer.close();
    } catch (Exception e) {
      // Without a broker the open transaction cannot be aborted, and throwing here would end the
      // whole TaskManager. Nothing is lost: flush has reported failed writes, and a restore aborts.
      LOG.warn("Could not close the Kafka writer cleanly", e);
    }
  }
}
