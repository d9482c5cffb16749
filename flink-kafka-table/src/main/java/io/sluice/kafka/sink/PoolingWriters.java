package io.sluice.kafka.sink;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.connector.kafka.sink.internal.TransactionAbortStrategyImpl;
import org.apache.flink.connector.kafka.sink.internal.TransactionNamingStrategyImpl;
import org.apache.kafka.clients.admin.Admin;

/**
 * Starts Flink's exactly-once writer with pooled ids. It lists the open transactions as it starts,
 * with an admin client that it never closes, so it is lent one. That takes reflection: {@link
 * KafkaSink} makes and starts a writer in one call, and gives none back if the start is cancelled.
 */
final class PoolingWriters {
  private PoolingWriters() {}

  @SuppressWarnings("unchecked") // The writer's class is not public.
  static <T> PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> start(
      Properties producer,
      SinkSettings settings,
      KafkaRecordSerializationSchema<T> records,
      WriterInitContext context,
      Collection<KafkaWriterState> state)
      throws IOException {
    Admin admin = Admin.create(producer);
    try {
      Class<?> type = Class.forName(KafkaSink.class.getPackageName() + ".ExactlyOnceKafkaWriter");
      Constructor<?> constructor = type.getDeclaredConstructors()[0];
      Field client = type.getDeclaredField("adminClient");
      Method initialize = type.getDeclaredMethod("initialize");
      AccessibleObject.setAccessible(
          new AccessibleObject[] {constructor, client, initialize}, true);

      Object writer =
          constructor.newInstance(
              settings.guarantee(),
              producer,
              settings.transactionalIdPrefix(),
              context,
              records,
              context.asSerializationSchemaInitializationContext(),
              TransactionAbortStrategyImpl.LISTING,
              TransactionNamingStrategyImpl.POOLING,
              state);
      client.set(writer, admin);
      initialize.invoke(writer);
      return (PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable>) writer;
    } catch (InvocationTargetException e) {
      throw new IOException("Could not start writing to topic " + settings.topics(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IOException("This version of Flink's Kafka connector cannot pool ids here", e);
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
