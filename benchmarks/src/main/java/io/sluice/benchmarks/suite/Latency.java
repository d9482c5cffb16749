package io.sluice.benchmarks.suite;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.data.Store;
import io.sluice.benchmarks.job.Job;
import io.sluice.benchmarks.job.Lab;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Side;
import io.sluice.benchmarks.job.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The time that a lone record takes from one topic, through a running job, into another. */
final class Latency implements Workload.Measurement {
  static final List<String> COLUMNS =
      List.of("Records", "Stock", "Sluice", "Stock, 95%", "Sluice, 95%", "Added", "Target");

  private static final Duration ALLOWED = Duration.ofMillis(20);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int RECORDS = 100;
  private static final int PAUSE_MILLIS = 30;

  private final Data data;

  Latency(Data data) {
    this.data = data;
  }

  @Override
  public List<String> run(Lab lab) throws Exception {
    int count = (int) Math.max(10, RECORDS * lab.settings().scale());
    Random random = new Random(lab.store().seed());
    List<byte[]> records = data.encoding().encode(data.shape(), lab.store().seed(), count);
    List<Pipe> pipes = new ArrayList<>();
    try (KafkaProducer<byte[], byte[]> producer =
        lab.store().kafka().newProducer(Map.of("linger.ms", 0))) {
      for (Side side : lab.settings().sides()) {
        Pipe pipe = new Pipe(lab, side);
        pipes.add(pipe);
        for (byte[] record : records) {
          pipe.pass(producer, record);
        }
      }
      for (byte[] record : records) {
        for (Pipe pipe : pipes) {
          Thread.sleep(random.nextInt(PAUSE_MILLIS, 2 * PAUSE_MILLIS) / pipes.size());
          pipe.nanos.add(pipe.pass(producer, record));
        }
      }
    } finally {
      pipes.forEach(pipe -> pipe.output.close());
    }
    Pipe ours = pipes.get(pipes.size() - 1);
    if (pipes.size() == 1) {
      String none = Figures.NONE;
      return List.of("" + count, none, ours.show(50), none, ours.show(95), none, none);
    }
    Pipe stock = pipes.get(0);
    long added = Figures.median(ours.nanos) - Figures.median(stock.nanos);
    return List.of(
        "" + count,
        stock.show(50),
        ours.show(50),
        stock.show(95),
        ours.show(95),
        Figures.millis(added),
        Figures.target("at most " + ALLOWED.toMillis() + " ms", added <= ALLOWED.toNanos()));
  }

  private final class Pipe {
    private final String input;
    private final KafkaConsumer<byte[], byte[]> output;
    private final List<Long> nanos = new ArrayList<>();

    Pipe(Lab lab, Side side) throws Exception {
      Store store = lab.store();
      input = store.empty(data);
      String topic = store.empty(data);
      List<String> statements =
          List.of(
              side.table(store, data, input).without("scan.bounded.mode").create("s"),
              side.table(store, data, topic).create("t"),
              "INSERT INTO t SELECT * FROM s");
      new Job(Job.STREAMING, statements, Tally.Look.COUNT)
          .start(lab.cluster().tables(Job.STREAMING));
      output = store.consumer(topic);
    }

    long pass(KafkaProducer<byte[], byte[]> producer, byte[] record) throws Exception {
      return Outcome.ofCounting(
              () -> {
                producer.send(new ProducerRecord<>(input, record));
                return (long) output.poll(PATIENCE).count();
              })
          .expect(1)
          .nanos();
    }

    String show(int percent) {
      return Figures.millis(Figures.percentile(nanos, percent));
    }
  }
}
