package io.sluice.benchmarks.codec;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.data.Encoding;
import io.sluice.benchmarks.data.Shape;
import io.sluice.benchmarks.job.Side;
import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.avro.AvroFormatFactory;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.kafka.json.JsonFormatFactory;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;
import org.apache.flink.formats.avro.AvroRowDataSerializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.FunctionWithException;

/** JSON and Avro, driven as each side's Kafka connector drives them. */
final class RecordPasses {
  private static final RowType TYPE = Shape.MIXED.type();
  private static final int[] POSITIONS = IntStream.range(0, TYPE.getFieldCount()).toArray();
  private static final String TOPIC = "rows";

  private RecordPasses() {}

  /** The stock connector has no projection, so its reader converts every column. */
  static Codecs.Pass read(Side side, Encoding format, List<byte[]> records, int[][] columns)
      throws Exception {
    if (side == Side.STOCK) {
      DeserializationSchema<RowData> reader =
          format == Encoding.AVRO
              ? new AvroRowDataDeserializationSchema(TYPE, InternalTypeInfo.of(TYPE))
              : new JsonParserRowDataDeserializationSchema(
                  TYPE, InternalTypeInfo.of(TYPE), false, false, TimestampFormat.SQL);
      reader.open(null);
      return each(records, reader::deserialize);
    }
    RowAssembler assembler = new RowAssembler(ScanPlan.of(TYPE).project(columns), OnError.FAIL);
    RecordDecoder decoder = planned(format).decoder(assembler.valueColumns(TYPE, POSITIONS));
    return each(
        records,
        record -> {
          decoder.open(record, TOPIC);
          assembler.begin();
          decoder.readRow();
          if (assembler.worstFault() != null) {
            throw new IllegalStateException("A record has a bad value");
          }
          return assembler.finish();
        });
  }

  static Codecs.Pass write(Side side, Encoding format, List<RowData> rows) throws Exception {
    if (side == Side.STOCK) {
      SerializationSchema<RowData> writer =
          format == Encoding.AVRO
              ? new AvroRowDataSerializationSchema(TYPE)
              : new JsonRowDataSerializationSchema(
                  TYPE,
                  TimestampFormat.SQL,
                  JsonFormatOptions.MapNullKeyMode.FAIL,
                  "null",
                  false,
                  false);
      writer.open(null);
      return each(rows, writer::serialize);
    }
    RecordEncoder encoder = planned(format).encoder(TYPE, POSITIONS);
    return each(rows, row -> requireNonNull(encoder.encode(row, TOPIC)));
  }

  private static <T> Codecs.Pass each(
      List<T> inputs, FunctionWithException<T, Object, Exception> codec) {
    return results -> {
      for (T input : inputs) {
        results.accept(codec.apply(input));
      }
    };
  }

  private static PlannedFormat planned(Encoding format) {
    PlannedFormatFactory factory =
        format == Encoding.AVRO ? new AvroFormatFactory() : new JsonFormatFactory();
    return factory.create(
        new PlannedFormatFactory.Context(new Configuration(), "", false, ZoneOffset.UTC));
  }
}
