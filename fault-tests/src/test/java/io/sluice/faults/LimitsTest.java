package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.options.Compression;
import io.sluice.fuzz.CsvRows;
import io.sluice.fuzz.PlannedReader;
import io.sluice.kafka.avro.AvroFormatFactory;
import io.sluice.kafka.avro.ConfluentAvroFormatFactory;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.json.JsonFormatFactory;
import io.sluice.kafka.registry.WireFormat;
import io.sluice.testing.RandomData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit of docs/limits.md: what is just within it is read, and what is past it is refused. */
@Timeout(120)
class LimitsTest {
  private static final int MIB = 1 << 20;
  private static final String READ = "It was read.";

  @TempDir private Path folder;

  @BeforeAll
  static void theHeapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L * MIB);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BIGINT", "DECIMAL(38,2)", "DOUBLE"})
  void digitsInANumber(String type) throws IOException {
    for (int length : new int[] {1000, 1001, 8 * MIB}) {
      String number = "1." + "0".repeat(length - 2);
      String expected = length == 1000 ? READ : "at most 1000 characters";
      assertThat(json("a " + type, "{\"a\":\"" + number + "\"}")).contains(expected);
      assertThat(csv("a " + type, "a\n" + number)).contains(expected);
    }
    assertThat(json("a " + type, "{\"a\":" + "1".repeat(8 * MIB) + "}"))
        .contains("Number value length", "1000");
  }

  @Test
  void exponents() throws IOException {
    assertThat(json("a DECIMAL(9,2)", "{\"a\":1e-999999}")).isEqualTo(READ);
    assertThat(json("a DECIMAL(9,2)", "{\"a\":1e999999}")).contains("too many digits");
    assertThat(json("a DOUBLE", "{\"a\":1e999999999999}")).contains("too large");
    assertThat(json("a DECIMAL(9,2)", "{\"a\":1e-1000000}")).contains("6 digits in its exponent");
    assertThat(csv("a INT", "a\n1e999999999")).contains("6 digits in its exponent");
  }

  @Test
  void jsonNestingAndNames() throws IOException {
    IntFunction<String> nested =
        depth -> "{\"a\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
    assertThat(json("a STRING", nested.apply(1000))).isEqualTo(READ);
    assertThat(json("a STRING", nested.apply(1001))).contains("nesting depth", "1000");
    assertThat(json("b STRING", nested.apply(4 * MIB))).contains("nesting depth", "1000");
    assertThat(json("a INT", "{\"" + "n".repeat(50_000) + "\":1}")).isEqualTo(READ);
    assertThat(json("a INT", "{\"" + "n".repeat(8 * MIB) + "\":1}"))
        .contains("Name length", "50000");
  }

  @Test
  void aLargeKafkaRecordHasNoLimitButTheBrokers() throws IOException {
    assertThat(json("a STRING", "{\"a\":\"\\n" + "x".repeat(16 * MIB) + "\"}")).isEqualTo(READ);
    assertThat(json("a ARRAY<INT>", "{\"a\":[" + "1,".repeat(2 * MIB) + "1]}")).isEqualTo(READ);
    assertThat(avro("a STRING", "'string'", Arrays.copyOf(longs(16 * MIB), 16 * MIB + 4)))
        .isEqualTo(READ);
  }

  @Test
  void anArrayInARow() throws IOException {
    assertThat(json("a ARRAY<INT>", "{\"a\":[" + "1,".repeat(8 * MIB) + "1]}"))
        .contains("at most 32 MiB");
    assertThat(csv("a ARRAY<INT>", "a\n\"" + "1;".repeat(7 * MIB) + "1\""))
        .contains("at most 32 MiB");
  }

  @Test
  void everNewJsonNamesAreForgotten() throws IOException {
    Reader reader = new Reader(new JsonFormatFactory(), Map.of(), "a INT");
    for (int i = 0; i < 4000; i++) {
      assertThat(reader.read(("{\"" + i + "n".repeat(45_000) + "\":1}").getBytes(UTF_8)))
          .isSameAs(READ);
    }
  }

  @Test
  void csvRecordSize() throws IOException {
    assertThat(csv("a STRING", "a\n" + "x".repeat(16 * MIB))).isEqualTo(READ);
    assertThat(csv("a STRING", "a\n" + "x".repeat(16 * MIB + 1)))
        .contains("line 2", "csv.max-record-size");

    // A quote that is never closed, before more text than the heap holds.
    Path endless = folder.resolve("endless.csv.zst");
    try (OutputStream out = Compression.ZSTD.compress(Files.newOutputStream(endless))) {
      out.write("a\n\"".getBytes(UTF_8));
      byte[] lines = "x,y\n".repeat(MIB / 4).getBytes(UTF_8);
      for (int i = 0; i < 300; i++) {
        out.write(lines);
      }
    }
    assertThat(csv("a STRING", endless)).contains("line 2", "csv.max-record-size");
  }

  @Test
  void csvColumns() throws IOException {
    IntFunction<String> wide =
        count ->
            "a" + ",".repeat(count - 1) + "z\n" + ("1" + ",1".repeat(count - 1) + "\n").repeat(50);
    assertThat(csv("a INT", wide.apply(65_535))).isEqualTo(READ);
    assertThat(csv("a INT", wide.apply(65_536))).contains("fewer than 65536 columns");
    assertThat(csv("a INT, b INT", "a,b\n1" + ",".repeat(15 * MIB)))
        .contains("more than 65536 cells");
  }

  @Test
  void avroLengthsAndCounts() throws IOException {
    assertThat(avro("a STRING", "'string'", longs(Integer.MAX_VALUE - 8)))
        .contains("needs 2147483639 bytes");
    assertThat(avro("a ARRAY<INT>", "{'type':'array','items':'int'}", longs(2_000_000_000)))
        .contains("claims 2000000000 items");
    assertThat(avro("b INT", "{'type':'map','values':'int'}", longs(-Long.MAX_VALUE, 0)))
        .contains("claims");
    String nulls = "{'type':'array','items':'null'}";
    assertThat(avro("a ARRAY<INT>", nulls, longs(100_000, 0))).isEqualTo(READ);
    assertThat(avro("a ARRAY<INT>", nulls, longs(100_000, 100_000, 0)))
        .contains("claims 100000 items");
    String decimal = "{'type':'bytes','logicalType':'decimal','precision':9}";
    assertThat(avro("a DECIMAL(9)", decimal, Arrays.copyOf(longs(400), 402))).isEqualTo(READ);
    assertThat(avro("a DECIMAL(9)", decimal, Arrays.copyOf(longs(401), 403)))
        .contains("1 to 400 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a STRING", "unread INT"})
  void avroNesting(String column) throws IOException {
    IntFunction<byte[]> nested = depth -> ("\2".repeat(depth - 1) + "\0").getBytes(UTF_8);
    assertThat(avro(column, "['null','R']", nested.apply(500))).isEqualTo(READ);
    assertThat(avro(column, "['null','R']", nested.apply(501))).contains("more than 500 levels");
    assertThat(avro(column, "['null','R']", nested.apply(8 * MIB)))
        .contains("more than 500 levels");
  }

  @Test
  void registryReplySize() throws IOException {
    try (Registry within = new Registry(wideSchema(110_000));
        Registry past = new Registry(wideSchema(130_000))) {
      assertThat(confluent(within).read(framed(1, 110_000))).isEqualTo(READ);
      assertThatThrownBy(() -> confluent(past).read(framed(1, 130_000)))
          .hasMessageContaining("limit of 4 MiB");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1001", "5000, 60"})
  void cachedSchemas(int fields, int ids) throws IOException {
    try (Registry registry = new Registry(wideSchema(fields))) {
      Reader reader = confluent(registry);
      for (int id = 1; id <= ids; id++) {
        assertThat(reader.read(framed(id, fields))).isEqualTo(READ);
      }
      reader.read(framed(ids - 1, fields));
      assertThat(registry.requests()).isEqualTo(ids);
      assertThat(reader.read(framed(1, fields))).isEqualTo(READ);
      assertThat(registry.requests()).isEqualTo(ids + 1);
    }
  }

  private static String wideSchema(int fields) {
    return IntStream.range(0, fields)
        .mapToObj(i -> "{\"name\":\"f" + Integer.toString(i, 36) + "\",\"type\":\"int\"}")
        .collect(Collectors.joining(",", "{\"type\":\"record\",\"name\":\"R\",\"fields\":[", "]}"));
  }

  private static byte[] framed(int id, int fields) {
    return Arrays.copyOf(WireFormat.frame(id), WireFormat.FRAME_BYTES + fields);
  }

  private static Reader confluent(Registry registry) {
    return new Reader(new ConfluentAvroFormatFactory(), Map.of("url", registry.url()), "f0 INT");
  }

  private static byte[] longs(long... values) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (long value : values) {
      EncoderFactory.get().directBinaryEncoder(bytes, null).writeLong(value);
    }
    return bytes.toByteArray();
  }

  private static String json(String columns, String record) throws IOException {
    return new Reader(new JsonFormatFactory(), Map.of(), columns).read(record.getBytes(UTF_8));
  }

  /** Reads a record {@code R} whose one field {@code a} has this type. */
  private static String avro(String columns, String type, byte[] record) throws IOException {
    String schema = "{'type':'record','name':'R','fields':[{'name':'a','type':" + type + "}]}";
    return new Reader(new AvroFormatFactory(), Map.of("schema", schema.replace('\'', '"')), columns)
        .read(record);
  }

  private String csv(String columns, String text) throws IOException {
    return csv(columns, Files.writeString(folder.resolve("table.csv"), text));
  }

  private static String csv(String columns, Path file) throws IOException {
    try {
      return CsvRows.count(file, RandomData.columns(columns), OnError.FAIL) > 0 ? READ : "no row";
    } catch (BadRecordException e) {
      return e.getMessage();
    }
  }

  /** Says of each record that it was read, or why not. */
  private record Reader(PlannedReader planned) {
    Reader(PlannedFormatFactory factory, Map<String, String> options, String columns) {
      this(
          new PlannedReader(
              PlannedReader.format(factory, options), ScanPlan.of(RandomData.columns(columns))));
    }

    String read(byte[] record) throws IOException {
      return planned.complaint(record).orElse(READ);
    }
  }
}
