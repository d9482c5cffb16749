package io.sluice.kafka.avro;

import static io.sluice.testing.RandomData.plain;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.registry.RegistryClient;
import io.sluice.kafka.registry.RegistrySettings;
import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.kafka.registry.WireFormat;
import io.sluice.localkafka.Ports;
import io.sluice.testing.RandomData;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.util.ChildFirstClassLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Against Flink's own avro-confluent format, with Confluent's client in it. */
class StockConfluentTest {
  private static Factory stock;

  @BeforeAll
  static void loadStockFormat() throws Exception {
    URL[] jar = {Path.of("target/stock/avro-confluent.jar").toUri().toURL()};
    ClassLoader loader =
        new ChildFirstClassLoader(
            jar,
            StockConfluentTest.class.getClassLoader(),
            new String[] {"java.", "org.slf4j."},
            e -> {});
    String name = "org.apache.flink.formats.avro.registry.confluent.RegistryAvroFormatFactory";
    stock = (Factory) loader.loadClass(name).getConstructor().newInstance();
  }

  @Test
  void takesEveryStockOptionByEveryName() {
    assertThat(names(new ConfluentAvroFormatFactory().options()))
        .containsAll(names(stock.requiredOptions()))
        .containsAll(names(stock.optionalOptions()));
  }

  @Test
  void eachReadsWhatTheOtherWrote() throws Exception {
    try (StandInRegistry registry = new StandInRegistry()) {
      exchangeRows(registry.url());
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "SLUICE_REGISTRY_JAR", matches = ".+")
  void alsoThroughARealRegistry() throws Exception {
    int port = Ports.free();
    Process server =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=" + port,
                "-jar",
                System.getenv("SLUICE_REGISTRY_JAR"))
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/registry.log").toFile())
            .start();
    try {
      String url = "http://127.0.0.1:" + port + "/apis/ccompat/v6";
      Configuration patient = Configuration.fromMap(Map.of("url", url, "timeout", "2 min"));
      try (RegistryClient client = new RegistryClient(RegistrySettings.of(patient, ""))) {
        assertThat(client.latest("nothing")).isEmpty();
      }
      exchangeRows(url);
      assertThat(Codec.of("a INT", "url", url).show(WireFormat.frame(9999))).contains("is unknown");
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private static void exchangeRows(String url) throws Exception {
    for (int seed = 0; seed < 20; seed++) {
      RandomData data = new RandomData(seed);
      RowType type = data.rowType(StockAvroTest.STOCK_TYPES, 2);
      DataType dataType = TypeConversions.fromLogicalToDataType(type);
      String subject = "subject-" + seed;
      Configuration options = Configuration.fromMap(Map.of("url", url, "subject", subject));
      var writer =
          ((SerializationFormatFactory) stock)
              .createEncodingFormat(null, options)
              .createRuntimeEncoder(null, dataType);
      var reader =
          ((DeserializationFormatFactory) stock)
              .createDecodingFormat(null, options)
              .createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, dataType);
      writer.open(null);
      reader.open(null);
      // Where stock Flink has registered first, its schema must do for a sink that registers none.
      boolean stockFirst = seed % 2 == 0;
      Codec ours =
          new Codec(
              ScanPlan.of(type), "url", url, "subject", subject, "auto-register", "" + !stockFirst);
      for (int i = 0; i < 5; i++) {
        RowData row = data.row(type);
        byte[] first = stockFirst ? writer.serialize(row) : ours.write(row);
        byte[] second = stockFirst ? ours.write(row) : writer.serialize(row);
        assertThat(WireFormat.schemaId(first)).isEqualTo(WireFormat.schemaId(second));
        for (byte[] record : List.of(first, second)) {
          assertThat(ours.read(record)).isEqualTo(plain(row, type));
          assertThat(plain(reader.deserialize(record), type)).isEqualTo(plain(row, type));
        }
      }
    }
  }

  private static List<String> names(Collection<ConfigOption<?>> options) {
    List<String> names = new ArrayList<>();
    for (ConfigOption<?> option : options) {
      names.add(option.key());
      option.fallbackKeys().forEach(fallback -> names.add(fallback.getKey()));
    }
    return names;
  }
}
