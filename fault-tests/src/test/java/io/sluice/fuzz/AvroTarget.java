package io.sluice.fuzz;

import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.avro.AvroFormatFactory;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.testing.RandomData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SystemLimitException;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.apache.flink.table.types.logical.RowType;

/** The planned Avro reader against Avro's generic one. The first byte picks the writer's schema. */
public final class AvroTarget {
  static {
    // The generic reader believes any length that a record claims.
    for (String limit : List.of("bytes", "string", "collectionItems")) {
      System.setProperty("org.apache.avro.limits." + limit + ".maxLength", "50000");
    }
  }

  private static final List<Table> TABLES =
      List.of(
          Table.of(
              "b BOOLEAN, i SMALLINT, l DECIMAL(12,2), f FLOAT, d DECIMAL(30,5), s STRING, y BYTES",
              """
              b 'boolean'; i 'int'; unread 'string'; l ['null','long']; f 'float'; d 'double';
              s ['string','null']; y 'bytes'""",
              "01"
                  + "02"
                  + "0278"
                  + "0204"
                  + "0000c03f"
                  + "000000000000f83f"
                  + "0004c3a9"
                  + "02ff"),
          Table.of(
              "n DECIMAL(9,1), w DECIMAL(38,6), e STRING, d DATE, t TIME(3), ms TIMESTAMP_LTZ(3),"
                  + " us TIMESTAMP(4), s INT",
              """
              n {'type':'bytes','logicalType':'decimal','precision':20,'scale':3};
              w {'type':'fixed','name':'W','size':9,'logicalType':'decimal','precision':21,'scale':2};
              e {'type':'enum','name':'E','symbols':['A','B']}; d {'type':'int','logicalType':'date'};
              t {'type':'long','logicalType':'time-micros'};
              ms {'type':'long','logicalType':'timestamp-millis'};
              us {'type':'long','logicalType':'local-timestamp-micros'}; s 'string'""",
              "04ff01" + "000000000000003039" + "02" + "8001" + "d00f" + "01" + "ff01" + "043132"),
          Table.of(
              "a ARRAY<INT NOT NULL>, m MAP<STRING, ARRAY<STRING>>, u ROW<`long` INT, `string` STRING>,"
                  + " next ROW<a ARRAY<BIGINT>, next ROW<u ROW<`long` BIGINT, `boolean` BOOLEAN>>>",
              """
              a {'type':'array','items':['null','long']}; nulls {'type':'array','items':'null'};
              m {'type':'map','values':{'type':'array','items':'string'}};
              u ['null','long','string','boolean']; next ['null','R']""",
              "0104020200" + "0400" + "02026b0202760000" + "0202" + "02" + "0000000000"));

  private record Table(RowType columns, Schema schema, PlannedFormat format, byte[] sound) {
    /** The fields are each a name and a type, in which a single quote stands for a double one. */
    static Table of(String columns, String fields, String soundHex) {
      String schema =
          Arrays.stream(fields.split(";"))
              .map(field -> field.strip().replaceFirst("(\\w+) (.*)", "{'name':'$1','type':$2}"))
              .collect(Collectors.joining(",", "{'type':'record','name':'R','fields':[", "]}"))
              .replace('\'', '"');
      return new Table(
          RandomData.columns(columns),
          new Schema.Parser().parse(schema),
          PlannedReader.format(new AvroFormatFactory(), Map.of("schema", schema)),
          HexFormat.of().parseHex(soundHex));
    }
  }

  private AvroTarget() {}

  static List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int table = 0; table < TABLES.size(); table++) {
      byte[] sound = TABLES.get(table).sound();
      byte[] seed = ByteBuffer.allocate(1 + sound.length).put((byte) table).put(sound).array();
      seeds.addAll(
          List.of(
              seed, Arrays.copyOf(seed, seed.length - 1), Arrays.copyOf(seed, seed.length + 1)));
    }
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    Table table = TABLES.get(Math.floorMod(input[0], TABLES.size()));
    byte[] record = Arrays.copyOfRange(input, 1, input.length);
    ScanPlan all = ScanPlan.of(table.columns());
    Optional<List<Outcome>> actual =
        new PlannedReader(table.format(), all).readBetween(table.sound(), record);
    String shown = HexFormat.of().formatHex(input);
    Outcome.requireEqual(
        new PlannedReader(table.format(), all.project(new int[] {0})).read(record).isPresent(),
        actual.isPresent(),
        "one column of " + shown);
    Object datum;
    try {
      BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(record, null);
      datum = new GenericDatumReader<>(table.schema()).read(null, decoder);
      Outcome.requireEqual(actual.isPresent() && !decoder.isEnd(), false, "the rest of " + shown);
    } catch (SystemLimitException | UnsupportedOperationException pastOraclesLimit) {
      return;
    } catch (IOException | RuntimeException broken) {
      Outcome.requireEqual(actual, Optional.empty(), shown);
      return;
    }
    // The generic reader takes some bytes that no writer makes, such as the boolean 2.
    if (actual.isPresent() || Arrays.equals(encode(datum, table.schema()), record)) {
      Outcome expected = Outcome.expected(node(datum, table.schema()), table.columns());
      Outcome.requireEqual(actual, Optional.of(List.of(expected)), shown);
    }
  }

  private static byte[] encode(Object datum, Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private static Node node(Object datum, Schema schema) {
    Map<String, Node> fields = new HashMap<>();
    switch (schema.getType()) {
      case NULL -> {
        return null;
      }
      case UNION -> {
        Schema branch = schema.getTypes().get(GenericData.get().resolveUnion(schema, datum));
        if (datum == null || schema.getTypes().size() == 2) {
          return node(datum, branch);
        }
        fields.put(branch.getName(), node(datum, branch));
      }
      case RECORD -> {
        for (Schema.Field field : schema.getFields()) {
          fields.put(field.name(), node(((GenericRecord) datum).get(field.pos()), field.schema()));
        }
      }
      case MAP ->
          ((Map<?, ?>) datum)
              .forEach((key, value) -> fields.put(text(key), node(value, schema.getValueType())));
      case ARRAY -> {
        List<Node> elements =
            ((List<?>) datum).stream().map(item -> node(item, schema.getElementType())).toList();
        return new Node("", false, null, elements);
      }
      default -> {
        return Node.scalar(schema.getLogicalType() == null ? text(datum) : logical(datum, schema));
      }
    }
    return new Node("", false, fields, null);
  }

  private static String text(Object datum) {
    if (datum instanceof Utf8 text) {
      return TextOracle.decode(Arrays.copyOf(text.getBytes(), text.getByteLength()));
    }
    return datum instanceof ByteBuffer bytes
        ? Base64.getEncoder().encodeToString(bytes.array())
        : datum.toString();
  }

  private static Object logical(Object datum, Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      byte[] bytes =
          datum instanceof GenericFixed fixed ? fixed.bytes() : ((ByteBuffer) datum).array();
      return bytes.length == 0 || bytes.length > 400
          ? "bad"
          : new BigDecimal(new BigInteger(bytes), decimal.getScale());
    }
    long count = ((Number) datum).longValue();
    return switch (schema.getLogicalType().getName()) {
      case "date" -> LocalDate.ofEpochDay(count);
      case "time-micros" ->
          count < 0 || count >= 86_400_000_000L ? "bad" : LocalTime.ofNanoOfDay(count * 1000);
      case "timestamp-millis" -> Instant.ofEpochMilli(count);
      default -> LocalDate.EPOCH.atStartOfDay().plus(count, ChronoUnit.MICROS);
    };
  }
}
