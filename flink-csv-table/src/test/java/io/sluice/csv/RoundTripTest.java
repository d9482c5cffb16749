package io.sluice.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.RandomData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.formats.csv.CsvRowDataSerializationSchema;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is written reads back equal, here and elsewhere. */
class RoundTripTest {
  private static final List<String> SCALARS =
      List.of(
          "BOOLEAN",
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(6,3)",
          "DECIMAL(18,4)",
          "DECIMAL(38,10)",
          "STRING",
          "STRING",
          "STRING",
          "BYTES",
          "DATE",
          "TIME(3)",
          "TIMESTAMP(3)",
          "TIMESTAMP(9)",
          "TIMESTAMP_LTZ(6)");

  private static final List<List<String>> CHOICES =
      List.of(
          List.of("csv.field-delimiter", ";", "\\t", "||", "-", " ", "\u00A6"),
          List.of("csv.line-delimiter", "\\r\\n", "$", "<end>"),
          List.of("csv.header", "true", "false", "skip"),
          List.of("csv.quote-character", "'", "\u00FE"),
          List.of("csv.escape-character", "\\"),
          List.of("csv.comment-prefix", "a", "1"),
          List.of("csv.null-literal", "null", "", "0", "NA"),
          List.of("csv.decimal-separator", ",", "."),
          List.of("csv.array-element-delimiter", ":", "//"),
          List.of("csv.escape-formulas", "false"),
          List.of("csv.trim-spaces", "true"),
          List.of("csv.allow-missing-columns", "true"),
          List.of("csv.write-bigdecimal-in-scientific-notation", "true"),
          List.of("csv.charset", "UTF-16", "UTF-16LE", "GB18030"),
          List.of("csv.date-format", "dd/MM/yyyy", "MMM d, yyyy"),
          List.of("csv.timestamp-format", "dd.MM.yyyy HH:mm:ss.SSSSSSSSS"));

  @TempDir Path folder;

  @Test
  void everyTypeReadsBackEqualUnderAnyOptions() throws IOException {
    for (int seed = 0; seed < 2500; seed++) {
      RandomData data = new RandomData(seed);
      List<String> options = new ArrayList<>();
      for (List<String> choice : CHOICES) {
        if (data.random().nextInt(6) == 0) {
          Collections.addAll(options, choice.get(0), data.pick(choice.subList(1, choice.size())));
        }
      }
      RowType type = data.rowType(SCALARS, seed % 3);
      List<RowData> rows =
          Stream.generate(() -> data.row(type)).limit(data.random().nextInt(12)).toList();
      Csv table = new Csv(folder, type, options.toArray(String[]::new));
      Path file = table.write(rows);
      String description =
          "seed "
              + seed
              + ", "
              + options
              + ", "
              + type
              + "\n"
              + new String(Files.readAllBytes(file), UTF_8);
      assertThatCode(() -> assertThat(table.values(file)).isEqualTo(plain(rows, type)))
          .as("%s", description)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void rowsOfNullsSurviveAtTheEnd() throws IOException {
    Csv table = new Csv(folder, "a STRING, b STRING");
    assertThat(table.readPath(table.write(List.of(new GenericRowData(2), new GenericRowData(2)))))
        .containsExactly("null|null", "null|null");
  }

  @Test
  void writesPlainCsvAndKeepsFormulasFromRunning() throws IOException {
    Csv table = new Csv(folder, "`=a` STRING, n DECIMAL(9,3)", "csv.escape-formulas", "false");
    String text = "pen,-1.234\n=1+1,100000\n@x,\n\"\",0\n\"a \"\"b\"\"\",1\n";
    assertThat(table.rewrite(text))
        .isEqualTo(
            "\"'=a\",n\npen,-1.234\n\"'=1+1\",100000.000\n\"'@x\",\n\"\",0.000\n\"a \"\"b\"\"\",1.000\n");
    assertThat(
            table.rewrite(
                text,
                "csv.field-delimiter",
                ";",
                "csv.escape-formulas",
                "false",
                "csv.write-bigdecimal-in-scientific-notation",
                "true"))
        .startsWith("=a;n\npen;-1.2340\n=1+1;1E+5\n");
  }

  @Test
  void textThatIsOnlyASignedNumberIsNoFormula() throws IOException {
    String plain = "+4930123\n-12.5\n-1e-3\n'1\n";
    assertThat(new Csv(folder, "s STRING").rewrite(plain + "-1+1\n+49 30\n-\n'-1\n"))
        .isEqualTo("s\n" + plain + "\"'-1+1\"\n\"'+49 30\"\n\"'-\"\n\"''-1\"\n");
  }

  @Test
  void textThatLooksLikeAnotherToolsFormStaysText() throws IOException {
    List<String> texts =
        List.of("{a,b}", "[\"a\"]", "[1]", "\\N", "NA", "=\"007\"", "a\\\"", " a", "# a");
    Csv table = new Csv(folder, "s STRING, t STRING, a ARRAY<STRING>", "csv.header", "false");
    for (String text : texts) {
      StringData value = StringData.fromString(text);
      Path file =
          table.write(
              List.of(GenericRowData.of(value, value, new GenericArrayData(new Object[] {value}))));
      assertThat(table.readPath(file)).containsExactly("%s|%s|[%s]".formatted(text, text, text));
    }
  }

  @Test
  void whatCouldNotBeReadBackIsRefused() throws IOException {
    Csv table = new Csv(folder, "a STRING, b INT");
    String text = "\"x,\u20AC\ny\",1\n";
    assertThat(
            table.rewrite(
                text, "csv.disable-quote-character", "true", "csv.escape-character", "\\"))
        .isEqualTo("a,b\nx\\,\u20AC\\ny,1\n");
    assertThatThrownBy(() -> table.rewrite(text, "csv.disable-quote-character", "true"))
        .hasMessageContainingAll("'a'", "csv.escape-character");
    assertThatThrownBy(() -> table.rewrite(text, "csv.charset", "ISO-8859-1"))
        .hasMessageContaining("csv.charset");
    assertThatThrownBy(() -> table.rewrite(text, "csv.max-record-size", "8"))
        .hasMessageContaining("csv.max-record-size");
  }

  @Test
  void readsWhatFlinksOwnFormatWrites() throws Exception {
    RowType type =
        RandomData.columns(
            "id INT NOT NULL, s STRING, d DOUBLE, n DECIMAL(20,4), b BOOLEAN, t TIMESTAMP(6), i TIMESTAMP_LTZ(3), `day` DATE, r ROW<x INT NOT NULL, y DOUBLE NOT NULL>");
    RandomData data = new RandomData(1);
    List<RowData> rows =
        Stream.generate(() -> data.row(type))
            // Flink writes NULL and the empty string alike.
            .filter(row -> row.isNullAt(1) || !row.getString(1).toString().isEmpty())
            .limit(500)
            .toList();
    CsvRowDataSerializationSchema stock = new CsvRowDataSerializationSchema.Builder(type).build();
    stock.open(null);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (RowData row : rows) {
      file.write(stock.serialize(row));
      file.write('\n');
    }
    Csv table = new Csv(folder, type, "csv.escape-formulas", "false");
    assertThat(table.values(table.save(file.toByteArray()))).isEqualTo(plain(rows, type));
  }

  @Test
  void duckDbReadsWhatIsWritten() throws Exception {
    RowType type =
        RandomData.columns(
            "id BIGINT, s STRING, d DOUBLE, n DECIMAL(20,4), b BOOLEAN, t TIMESTAMP(6), `day` DATE");
    RandomData data = new RandomData(2);
    List<RowData> rows = Stream.generate(() -> data.row(type)).limit(500).toList();
    Path file = new Csv(folder, type, "csv.escape-formulas", "false").write(rows);
    String query =
        "SELECT id, s, d, n::VARCHAR, b, t, (day - DATE '1970-01-01')::INT FROM read_csv('%s', allow_quoted_nulls = false, types = {'n': 'DECIMAL(20,4)'})";
    List<List<?>> read = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet result = duck.createStatement().executeQuery(query.formatted(file))) {
      while (result.next()) {
        LocalDateTime time = result.getObject(6, LocalDateTime.class);
        read.add(
            Arrays.asList(
                result.getObject(1),
                result.getObject(2),
                result.getObject(3),
                result.getObject(4),
                result.getObject(5),
                time == null ? null : TimestampData.fromLocalDateTime(time),
                result.getObject(7)));
      }
    }
    assertThat(read).isEqualTo(plain(rows, type));
  }

  private static List<Object> plain(List<RowData> rows, RowType type) {
    return rows.stream().map(row -> RandomData.plain(row, type)).toList();
  }
}
