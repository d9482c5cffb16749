package io.sluice.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BundleContentsIT {
  /** Each bundled library's package, and the name that NOTICE gives it. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "io/sluice/shaded/org/apache/flink/", "flink-connector-kafka",
          "io/sluice/shaded/org/apache/kafka/", "kafka-clients",
          "io/sluice/shaded/org/apache/avro/", "avro",
          "io/sluice/shaded/com/fasterxml/jackson/", "jackson-core",
          "io/sluice/shaded/ch/randelshofer/", "fastdoubleparser",
          "com/github/luben/", "zstd-jni");

  @AutoClose
  private final JarFile jar =
      new JarFile(
          new File(System.getProperty("sluice.bundle")),
          false,
          JarFile.OPEN_READ,
          Runtime.version());

  BundleContentsIT() throws IOException {}

  @Test
  void everyClassIsOursOrOfALibraryInTheNotice() throws IOException {
    List<String> foreign =
        jar.stream()
            .map(entry -> entry.getRealName().replaceFirst("^META-INF/versions/\\d+/", ""))
            .filter(name -> name.endsWith(".class") && !name.matches("io/sluice/(?!shaded/).*"))
            .toList();

    assertThat(foreign).allMatch(name -> LIBRARIES.keySet().stream().anyMatch(name::startsWith));
    assertThat(text("META-INF/NOTICE")).contains(LIBRARIES.values());
  }

  @Test
  void everyLicenceThatTheNoticeNamesIsThere() throws IOException {
    assertThat(
            Pattern.compile("META-INF/[\\w/.-]*\\w")
                .matcher(text("META-INF/NOTICE"))
                .results()
                .map(MatchResult::group))
        .hasSizeGreaterThan(5)
        .allMatch(name -> jar.getEntry(name) != null);
    assertThat(text("META-INF/LICENSE")).contains("Apache License");
  }

  @Test
  void onlyOurFactoriesAreRegistered() throws IOException {
    assertThat(text("META-INF/services/org.apache.flink.table.factories.Factory").lines())
        .anyMatch(factory -> factory.startsWith("io.sluice.kafka."))
        .anyMatch(factory -> factory.startsWith("io.sluice.csv."))
        .noneMatch(factory -> factory.contains("org.apache"));
  }

  @Test
  void thisJdkGetsTheClassesMadeForIt() {
    assertThat(jar.versionedStream().filter(e -> e.getName().endsWith("/FastDoubleSwar.class")))
        .hasSize(2)
        .extracting(JarEntry::getRealName)
        .allMatch(name -> name.startsWith("META-INF/versions/"));
  }

  private String text(String name) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
  }
}
