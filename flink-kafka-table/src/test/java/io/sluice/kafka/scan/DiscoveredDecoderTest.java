package io.sluice.kafka.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveredDecoderTest {
  private static final String REFUSAL =
      "org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException";

  /** Under {@code skip}, a refusal that passed for a bad record would lose every record. */
  @ParameterizedTest
  @CsvSource({"404, 40403, false", "404, 404, true", "401, 401, true", "503, 50005, true"})
  void ofConfluentsRefusalsOnlyAnUnknownIdIsTheRecordsFault(int status, int code, boolean fault)
      throws Exception {
    URL[] jar = {Path.of("target/stock/avro-confluent.jar").toUri().toURL()};
    try (URLClassLoader stock = new URLClassLoader(jar)) {
      Object refusal =
          stock
              .loadClass(REFUSAL)
              .getConstructor(String.class, int.class, int.class)
              .newInstance("No", status, code);

      assertThat(DiscoveredDecoder.isNotTheRecords((Throwable) refusal)).isEqualTo(fault);
    }
  }
}
