package io.sluice.csv.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.layout.HeaderFinder;
import io.sluice.csv.layout.Heading;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.text.FileText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;

/**
 * The columns that one file shows.
 *
 * @param charset the one in which they were found
 * @param named false where the file has no header, and the names are made up
 * @param surelyNamed whether the header has words above values
 */
record FileColumns(
    String charset, String delimiter, List<String> names, boolean named, boolean surelyNamed) {

  /**
   * Flink asks for a table's columns before it reads a hint such as {@code csv.charset}, so a file
   * in the wrong charset must have columns too. No row is ever read in one of these.
   */
  private static final List<String> STAND_INS =
      List.of("windows-1252", "ISO-8859-1", "UTF-16LE", "UTF-16BE");

  /**
   * Empty for a file with no record.
   *
   * @param searchedBytes how far to look for values in unnamed columns
   */
  static Optional<FileColumns> of(Path path, CsvFormat format, long searchedBytes)
      throws IOException {
    BadRecordException first = null;
    for (String charset : Stream.concat(Stream.of(format.charset()), STAND_INS.stream()).toList()) {
      try {
        FileText file = new FileText(path, charset);
        if (first == null || file.head().contains("\n") || file.head().contains("\r")) {
          return of(file, charset, format, searchedBytes);
        }
      } catch (BadRecordException e) {
        if (!FileText.isWrongCharset(e)) {
          throw e;
        }
        first = first == null ? e : first;
      }
    }
    throw requireNonNull(first);
  }

  private static Optional<FileColumns> of(
      FileText file, String charset, CsvFormat format, long searchedBytes) throws IOException {
    Heading heading = HeaderFinder.find(file, format).orElse(null);
    if (heading == null) {
      return Optional.empty();
    }
    List<String> names = heading.names(file, format, searchedBytes);
    return Optional.of(
        new FileColumns(
            charset,
            heading.delimiter(),
            names,
            heading.isHeader(),
            heading.isHeader() && heading.namesValues()));
  }
}
