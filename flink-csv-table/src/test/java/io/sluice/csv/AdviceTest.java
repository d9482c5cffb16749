package io.sluice.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each error that names an option goes away, with the right rows, once that option is set. */
class AdviceTest {
  private static final String NOTES = "id INT, note STRING";
  private static final String CLEAN = "id,note\n" + "1,a\n".repeat(50);
  private static final Charset WESTERN = Charset.forName("windows-1252");

  @TempDir Path folder;

  static Stream<Arguments> declared() {
    return Stream.of(
        arguments(NOTES, "1,\"open\n2,b\n", "csv.disable-quote-character", "true", "2|b"),
        arguments(NOTES, "1,\"a\" b\n", "csv.disable-quote-character", "true", "1|\"a\" b"),
        arguments(NOTES, "1,\"a^\" C:\\new\"\n", "csv.escape-character", "^", "1|a\" C:\\new"),
        arguments(
            NOTES,
            CLEAN + "2,\"12\\\", C:\\temp\\new\"\n",
            "csv.escape-character",
            "\\",
            "2|12\", C:\\temp\\new"),
        arguments(NOTES, CLEAN + "2,\"a\nb\\\"\"\n", "csv.escape-character", "\\", "2|a\nb\""),
        arguments(NOTES, "1:a\n", "csv.field-delimiter", ":", "1|a"),
        arguments("a STRING, b STRING", "x,y;z\n", "csv.field-delimiter", ";", "x,y|z"),
        arguments(NOTES, "no,what,more\n1,a\n", "csv.header", "skip", "1|a"),
        arguments(NOTES, "id,what\n1,a\n", "csv.header", "skip", "1|a"),
        arguments("id STRING, note STRING", "id,what\n", "csv.header", "false", "id|what"),
        arguments(
            NOTES + ", n INT", "id,note\n1,a\n", "csv.allow-missing-columns", "true", "1|a|null"),
        arguments(NOTES, CLEAN + "2\n", "csv.allow-missing-columns", "true", "2|null"),
        arguments(NOTES, CLEAN + "# end\n", "csv.comment-prefix", "#", "1|a"),
        arguments(NOTES, "1,a\nx,b\n", "scan.on-error", "null", "null|b"),
        arguments(NOTES, "1,a\n-,b\n", "csv.null-literal", "-", "null|b"),
        arguments("s STRING, n DOUBLE", "a;1.234\n", "csv.decimal-separator", ",", "a|1234.0"),
        arguments(
            "s STRING, n DOUBLE", "s;n\na;$1,234\n", "csv.decimal-separator", ".", "a|1234.0"),
        arguments("d DATE", "03/04/2024\n", "csv.date-format", "dd/MM/yyyy", "2024-04-03"),
        arguments("d DATE", "3/15/24\n", "csv.date-format", "MM/dd/yy", "2024-03-15"),
        arguments("d DATE", "20240315\n", "csv.date-format", "yyyyMMdd", "2024-03-15"),
        arguments(
            "t TIMESTAMP(0)",
            "03/04/2024 10:00\n",
            "csv.timestamp-format",
            "MM/dd/yyyy HH:mm",
            "2024-03-04T10:00"),
        arguments(
            "t TIMESTAMP(0)", "1710496800\n", "csv.epoch-unit", "seconds", "2024-03-15T10:00"),
        arguments("r ROW<x STRING, y INT>", "a/1\n", "csv.array-element-delimiter", "/", "[a, 1]"));
  }

  @ParameterizedTest
  @MethodSource("declared")
  void theOptionMendsADeclaredTable(
      String columns, String text, String option, String value, String lastRow) {
    assertThat(new Csv(folder, columns).error(text)).contains(option);
    assertThat(new Csv(folder, columns, option, value).read(text)).endsWith(lastRow);
  }

  @Test
  void theOtherRemediesMendADeclaredTable() {
    String twice = "id,note,id\n1,a,2\n";
    assertThat(new Csv(folder, NOTES).error(twice)).contains("`id_2`", "'csv.header' = 'skip'");
    assertThat(new Csv(folder, NOTES + ", id_2 INT").read(twice)).containsExactly("1|a|2");
    assertThat(new Csv(folder, NOTES + ", other INT", "csv.header", "skip").read(twice))
        .containsExactly("1|a|2");

    assertThat(new Csv(folder, "ab INT").error("Ab,aB\n1,2\n")).contains("letter case");
    assertThat(new Csv(folder, "aB INT").read("Ab,aB\n1,2\n")).containsExactly("2");

    String dollars = "1,a$".repeat(100);
    assertThat(new Csv(folder, NOTES, "csv.max-record-size", "100").error(dollars))
        .contains("csv.line-delimiter", "csv.max-record-size");
    assertThat(
            new Csv(folder, NOTES, "csv.max-record-size", "100", "csv.line-delimiter", "$")
                .read(dollars))
        .hasSize(100);

    String[] strict = {"csv.allow-missing-columns", "true", "csv.allow-short-rows", "false"};
    assertThat(new Csv(folder, NOTES, strict).error(CLEAN + "2\n"))
        .contains("'csv.allow-short-rows' = 'true'");
    strict[3] = "true";
    assertThat(new Csv(folder, NOTES, strict).read(CLEAN + "2\n")).endsWith("2|null");
  }

  @Test
  void theOptionMendsAWrite() throws IOException {
    Csv table = new Csv(folder, "s STRING");
    String[][] remedies = {
      {"\"a,b\"\n", "csv.disable-quote-character", "true", "csv.escape-character", "\\", "a\\,b"},
      {"=1\n", "csv.disable-quote-character", "true", "csv.escape-formulas", "false", "=1"},
      {"\u20AC\n", "csv.charset", "US-ASCII", "csv.charset", "UTF-8", "\u20AC"},
      {"abc\n", "csv.max-record-size", "2", "csv.max-record-size", "3", "abc"}
    };
    for (String[] r : remedies) {
      assertThatThrownBy(() -> table.rewrite(r[0], r[1], r[2])).hasMessageContaining(r[3]);
      assertThat(table.rewrite(r[0], r[1], r[2], r[3], r[4])).isEqualTo("s\n" + r[5] + "\n");
    }
  }

  static Stream<Arguments> inferred() {
    String late = "id,note\n" + "1,a\n".repeat(20_000);
    return Stream.of(
        arguments(
            "id;Gr\u00F6\u00DFe\n1;M\u00FCller\n".getBytes(WESTERN),
            "csv.charset",
            "windows-1252",
            "1, M\u00FCller"),
        arguments(
            (late + "2,\u00FC\n").getBytes(WESTERN), "csv.charset", "windows-1252", "2, \u00FC"),
        arguments(
            "\u0433\u043E\u0434;\u0438\u043C\u044F\n1;\u042F\n"
                .getBytes(Charset.forName("windows-1251")),
            "csv.charset",
            "windows-1251",
            "1, \u042F"),
        arguments("id\tnote\n1\ta\n".getBytes(UTF_16LE), "csv.charset", "UTF-16LE", "1, a"),
        arguments("id\tnote\n1\ta\n".getBytes(UTF_16BE), "csv.charset", "UTF-16BE", "1, a"),
        arguments(
            utf8("id,note\n1,a\n2,\"open\n"), "csv.disable-quote-character", "true", "2, \"open"),
        arguments(
            utf8(CLEAN + "2,\"12\\\", C:\\new\"\n"),
            "csv.escape-character",
            "\\",
            "2, 12\", C:\\new"),
        arguments(utf8("id,note\n1,a\n2\n"), "csv.allow-missing-columns", "true", "2, null"),
        arguments(utf8("id,n\n,kg\n1,5\n2,6\nTotal,11\n"), "csv.doubtful-lines", "skip", "2, 6"),
        arguments(utf8("0,1\n0,2\n"), "csv.header", "true", "0, 2"),
        arguments(utf8("pen,2000\nink,150\n"), "csv.header", "false", "ink, 150"));
  }

  @ParameterizedTest(name = "{1} = {2}")
  @MethodSource("inferred")
  void theOptionMendsACatalogsTableAsAHint(
      byte[] file, String option, String value, String lastRow) {
    Csv.save(folder.resolve("t.csv"), file);
    Sql sql = catalog();
    assertThat(sql.error("SELECT * FROM files.csv.t")).contains(option);
    assertThat(
            sql.lines(
                "SELECT * FROM files.csv.t /*+ OPTIONS('%s' = '%s') */".formatted(option, value)))
        .endsWith(lastRow);
  }

  @Test
  void aHintThatWouldChangeTheColumnsIsSentToTheCatalog() {
    Csv.save(folder.resolve("t.csv"), "id:note\n1:a\n");
    Sql sql = catalog();
    assertThat(sql.error("SELECT * FROM files.csv.t /*+ OPTIONS('csv.field-delimiter' = ':') */"))
        .contains("[id, note]", "ALTER CATALOG `files` SET");
    sql.run("ALTER CATALOG `files` SET ('csv.field-delimiter' = ':')");
    assertThat(sql.lines("SELECT id + 1, note FROM files.csv.t")).isEqualTo(List.of("2, a"));
  }

  private Sql catalog() {
    return Sql.batch().run("CREATE CATALOG files WITH ('type' = 'csv', 'path' = '%s')", folder);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
