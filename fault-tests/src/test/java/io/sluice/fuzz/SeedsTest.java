package io.sluice.fuzz;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the fuzz targets working: each throws where its reader and its oracle differ. */
class SeedsTest {
  @ParameterizedTest
  @MethodSource("io.sluice.fuzz.TextTarget#seeds")
  void textAgreesWithBigDecimalAndJavaTime(byte[] seed) {
    TextTarget.fuzzerTestOneInput(seed);
  }

  @ParameterizedTest
  @MethodSource("io.sluice.fuzz.JsonTarget#seeds")
  void jsonAgreesWithJackson(byte[] seed) throws IOException {
    JsonTarget.fuzzerTestOneInput(seed);
  }

  @ParameterizedTest
  @MethodSource("io.sluice.fuzz.AvroTarget#seeds")
  void avroAgreesWithTheGenericReader(byte[] seed) throws IOException {
    AvroTarget.fuzzerTestOneInput(seed);
  }

  @ParameterizedTest
  @MethodSource("io.sluice.fuzz.CsvTarget#seeds")
  void csvAgreesWithFastCsv(byte[] seed) throws IOException {
    CsvTarget.fuzzerTestOneInput(seed);
  }
}
