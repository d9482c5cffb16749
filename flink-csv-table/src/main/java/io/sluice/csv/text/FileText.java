package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.options.Syntax;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file's content as UTF-8, whatever its compression and charset. Offsets count in that text. Its
 * head is kept in memory, so that a small file is opened only once.
 */
@Internal
public final class FileText {
  static final String WRONG_CHARSET = "WRONG_CHARSET";

  private static final int HEAD_BYTES = 64 << 10;
  private static final int BLOCK_BYTES = 16 << 10;
  private static final ByteOrderMark[] MARKS = {
    ByteOrderMark.UTF_32LE,
    ByteOrderMark.UTF_32BE,
    ByteOrderMark.UTF_8,
    ByteOrderMark.UTF_16LE,
    ByteOrderMark.UTF_16BE
  };

  private final Path path;
  private final Compression compression;
  private final byte[] head;
  private Charset charset;
  private int markBytes;

  /**
   * @param charset the charset to assume where there is no byte-order mark
   */
  public FileText(Path path, String charset) throws IOException {
    this.path = path;
    this.charset = Charset.forName(charset);
    compression = Compression.ofFile(path.getName());
    try (InputStream file = path.getFileSystem().open(path)) {
      head = readHead(file);
    } catch (IOException e) {
      throw explain(e);
    }
    if (head.length >= 4 && (head[0] == 0 || head[1] == 0) && (head[2] == 0 || head[3] == 0)) {
      throw wrongCharset("it looks like UTF-16 with no byte-order mark");
    }
  }

  /** Whether an error is one that {@code csv.charset} mends. */
  public static boolean isWrongCharset(BadRecordException error) {
    return String.valueOf(error.getMessage()).startsWith(WRONG_CHARSET);
  }

  public Path path() {
    return path;
  }

  public Charset charset() {
    return charset;
  }

  /** Whether reading can begin anywhere without first reading what comes before. */
  public boolean isSeekable() {
    return compression == Compression.NONE && charset.equals(UTF_8);
  }

  /** The text's first bytes, each as one character. */
  public String head() {
    return new String(head, ISO_8859_1);
  }

  /** Scans records from an offset, in blocks that suit a short look. */
  public RecordScanner scan(long offset, Syntax syntax) {
    return scan(offset, syntax, Math.min(BLOCK_BYTES, head.length + 1));
  }

  public RecordScanner scan(long offset, Syntax syntax, int blockBytes) {
    return new RecordScanner(open(offset), offset, syntax, blockBytes);
  }

  public String place(long line) {
    return "%s, line %d".formatted(this, line);
  }

  @Override
  public String toString() {
    return "file " + ("file".equals(path.toUri().getScheme()) ? path.getPath() : path);
  }

  InputStream open(long offset) {
    return new Tail(offset);
  }

  private byte[] readHead(InputStream file) throws IOException {
    try (InputStream bytes = compression.expand(file)) {
      byte[] first = bytes.readNBytes(Integer.BYTES);
      for (ByteOrderMark mark : MARKS) {
        int length = mark.length();
        if (length <= first.length && Arrays.equals(first, 0, length, mark.getBytes(), 0, length)) {
          charset = Charset.forName(mark.getCharsetName());
          markBytes = length;
          break;
        }
      }
      InputStream rest = new ByteArrayInputStream(first, markBytes, first.length - markBytes);
      return transcode(new SequenceInputStream(rest, bytes)).readNBytes(HEAD_BYTES);
    }
  }

  private InputStream transcode(InputStream bytes) throws IOException {
    return charset.equals(UTF_8)
        ? bytes
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(bytes, charset.newDecoder()))
            .setCharset(UTF_8)
            .get();
  }

  private IOException explain(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      throw wrongCharset("it is not valid " + charset);
    }
    return new IOException("Could not read %s: %s".formatted(this, cause), cause);
  }

  private BadRecordException wrongCharset(String reason) {
    return new BadRecordException(
        "%s: %s: %s. Set '%s' to the file's charset."
            .formatted(WRONG_CHARSET, this, reason, CsvOptions.CHARSET.key()));
  }

  /** The text from an offset on, which opens the file only once the head is used up. */
  private final class Tail extends InputStream {
    private long offset;
    private @Nullable InputStream file;

    Tail(long offset) {
      this.offset = offset;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int from, int wanted) throws IOException {
      if (offset < head.length) {
        int count = Math.min(wanted, head.length - (int) offset);
        System.arraycopy(head, (int) offset, into, from, count);
        offset += count;
        return count;
      }
      try {
        return head.length < HEAD_BYTES ? -1 : file().read(into, from, wanted);
      } catch (IOException e) {
        throw explain(e);
      }
    }

    @Override
    public void close() throws IOException {
      if (file != null) {
        file.close();
      }
    }

    private InputStream file() throws IOException {
      if (file == null) {
        FSDataInputStream bytes = path.getFileSystem().open(path);
        file = bytes;
        if (isSeekable()) {
          bytes.seek(markBytes + offset);
        } else {
          file = compression.expand(bytes);
          IOUtils.skipFully(file, markBytes);
          file = transcode(file);
          IOUtils.skipFully(file, offset);
        }
      }
      return file;
    }
  }
}
