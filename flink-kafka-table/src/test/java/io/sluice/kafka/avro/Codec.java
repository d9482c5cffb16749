package io.sluice.kafka.avro;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedDecoder;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.format.RecordDecoder;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.testing.RandomData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;

/** A format on one table, without a job. The session's zone is Tokyo's. */
final class Codec {
  private final PlannedFormat format;
  private final ScanPlan plan;
  private RowAssembler assembler;
  private RecordDecoder decoder;
  private RecordEncoder encoder;

  /** Options are key, value, key, value; with a {@code url} the format is avro-confluent. */
  Codec(ScanPlan plan, String... options) {
    this.plan = plan;
    Map<String, String> all = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1].replace('\'', '"'));
    }
    PlannedFormatFactory factory =
        all.containsKey("url") ? new ConfluentAvroFormatFactory() : new AvroFormatFactory();
    PlannedFormatFactory.Context context =
        new PlannedFormatFactory.Context(
            Configuration.fromMap(all), factory.identifier() + ".", false, ZoneId.of("Asia/Tokyo"));
    format = InstantiationUtil.cloneUnchecked(factory.create(context));
  }

  private Codec(Codec original) {
    plan = original.plan;
    format = original.format;
    assembler = new RowAssembler(plan, OnError.FAIL);
    decoder =
        ((PlannedDecoder) original.decoder)
            .twin(assembler.valueColumns(plan.physicalType(), positions()));
  }

  static Codec of(String columns, String... options) {
    return new Codec(ScanPlan.of(RandomData.columns(columns)), options);
  }

  /** A record schema of fields such as {@code a:'int'}, with single quotes for double ones. */
  static String record(String name, String... fields) {
    StringBuilder text = new StringBuilder("{'type':'record','name':'" + name + "','fields':[");
    for (String field : fields) {
      String[] parts = field.split(":", 2);
      text.append("{'name':'%s','type':%s},".formatted(parts[0], parts[1]));
    }
    return text.toString().replaceFirst(",$", "") + "]}";
  }

  static Schema parse(String schema) {
    return AvroSchemas.parse(schema.replace('\'', '"'), "schema");
  }

  /** The binary form of a value that is given in Avro's JSON encoding, by Avro's own code. */
  static byte[] binary(String schema, String json) {
    Schema parsed = parse(schema);
    try {
      Object datum =
          new GenericDatumReader<>(parsed)
              .read(null, DecoderFactory.get().jsonDecoder(parsed, json.replace('\'', '"')));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(parsed)
          .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The row as plain lists, or else a text that says why there is none. */
  Object read(byte[] record) {
    if (decoder == null) {
      format.validate(plan.physicalType(), false);
      assembler = new RowAssembler(plan, OnError.FAIL);
      decoder = format.decoder(assembler.valueColumns(plan.physicalType(), positions()));
    }
    try {
      if (decoder.open(record, "topic") == 0) {
        return "NO ROW";
      }
      assembler.begin();
      decoder.readRow();
    } catch (BrokenRecordException e) {
      return "BROKEN: " + e.getMessage();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (assembler.worstFault() != null) {
      return "BAD: " + assembler.worstFault().describe();
    }
    return assembler.wasFilteredOut()
        ? "FILTERED"
        : RandomData.plain(assembler.finish(), plan.producedType());
  }

  /** Reads with the twin of the decoder, which the first read makes. */
  Codec twin() {
    return new Codec(this);
  }

  String show(byte[] record) {
    return read(record).toString();
  }

  RowData lastRow() {
    return assembler.finish().copy();
  }

  byte[] write(RowData row) {
    return write(row, "topic");
  }

  byte[] write(RowData row, String topic) {
    if (encoder == null) {
      RowType type = plan.physicalType();
      format.validate(type, true);
      encoder = format.encoder(type, positions());
    }
    try {
      return encoder.encode(row, topic);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int[] positions() {
    return IntStream.range(0, plan.physicalType().getFieldCount()).toArray();
  }
}
