package io.sluice.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.FileCatalogStore;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredOptionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "true",
        "*.csv",
        "",
        " ",
        "\t",
        "|",
        "'",
        "\"",
        "\r\n",
        "#",
        "null",
        "a: b",
        "'abc'",
        "\"abc\"",
        "it's",
        "two\nlines",
        "|x",
        "北京",
        "localhost:9092",
        "[a-z]+",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a b\" password=\"c #d\";"
      })
  void aValueSurvivesTheFileStore(String value, @TempDir Path folder) {
    assertThat(StoredOptions.unquote(value)).isEqualTo(value);
    FileCatalogStore store = new FileCatalogStore(folder.toUri().toString());
    store.open();
    Configuration options = Configuration.fromMap(Map.of("option", value));
    for (String name : new String[] {"created", "altered"}) {
      store.storeCatalog(name, CatalogDescriptor.of(name, options));
      options = store.getCatalog(name).orElseThrow().getConfiguration();
      assertThat(StoredOptions.unquote(options.toMap().get("option"))).isEqualTo(value);
    }
  }
}
