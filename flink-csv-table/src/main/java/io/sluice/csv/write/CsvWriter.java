package io.sluice.csv.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.HeaderMode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Writes one file: the header, then rows. */
final class CsvWriter implements BulkWriter<RowData> {
  private final RecordPrinter printer;
  private final OutputStream file;
  private final @Nullable Writer encoder;
  private final Charset charset;
  private final int bufferBytes;
  private final Output out = new Output();
  private boolean endsBare;

  CsvWriter(FSDataOutputStream stream, CsvWriters settings) throws IOException {
    CsvFormat format = settings.format();
    printer = new RecordPrinter(settings.type(), settings.fields(), format);
    bufferBytes = settings.bufferBytes();
    file = settings.compression().compress(new PartStream(stream));
    charset = Charset.forName(format.charset());
    encoder = charset.equals(UTF_8) ? null : new OutputStreamWriter(file, charset.newEncoder());
    if (format.header() != HeaderMode.FALSE) {
      printer.printHeader(out);
    }
  }

  @Override
  public void addElement(RowData row) throws IOException {
    if (out.size() >= bufferBytes) {
      drain(out.size());
    }
    endsBare = printer.print(row, out);
  }

  /** Holds back the last line end, which {@link #finish} may leave out. */
  @Override
  public void flush() throws IOException {
    drain(endsBare ? out.size() - printer.lineEndLength() : out.size());
    (encoder == null ? file : encoder).flush();
  }

  @Override
  public void finish() throws IOException {
    // With a line end, a last row of NULLs would look like a spreadsheet's spare rows.
    flush();
    (encoder == null ? file : encoder).close();
  }

  private void drain(int length) throws IOException {
    try {
      if (encoder == null) {
        file.write(out.bytes(), 0, length);
      } else {
        encoder.write(new String(out.bytes(), 0, length, UTF_8));
      }
    } catch (CharacterCodingException e) {
      throw new BadRecordException(
          "WRONG_CHARSET: a row holds a character that %s lacks. Set '%s' to UTF-8."
              .formatted(charset, CsvOptions.CHARSET.key()));
    }
    byte[] heldBack = out.cut(length);
    out.endAt(0);
    out.add(heldBack, 0, heldBack.length);
  }
}
