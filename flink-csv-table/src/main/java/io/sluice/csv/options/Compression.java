package io.sluice.csv.options;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;

/** How a file is compressed, which the end of its name tells. */
@PublicEvolving
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  BZIP2(".bz2"),
  ZSTD(".zst");

  private static final int BUFFER_BYTES = 16 << 10;

  private final String extension;

  Compression(String extension) {
    this.extension = extension;
  }

  @Internal
  public static Compression ofFile(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return Stream.of(GZIP, BZIP2, ZSTD)
        .filter(kind -> lower.endsWith(kind.extension))
        .findFirst()
        .orElse(NONE);
  }

  /** A file's name without the extension of its compression. */
  @Internal
  public static String plainName(String name) {
    return name.substring(0, name.length() - ofFile(name).extension.length());
  }

  public String extension() {
    return extension;
  }

  @Internal
  public InputStream expand(InputStream in) throws IOException {
    return switch (this) {
      case NONE -> in;
      case GZIP -> new GzipCompressorInputStream(new BufferedInputStream(in, BUFFER_BYTES), true);
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(in, BUFFER_BYTES), true);
      case ZSTD -> new ZstdInputStream(in);
    };
  }

  @Internal
  public OutputStream compress(OutputStream out) throws IOException {
    return switch (this) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
      case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
      case ZSTD -> new ZstdOutputStream(out);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
