package io.sluice.csv.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.local.LocalRecoverableFsDataOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartStreamTest {
  @TempDir private Path folder;

  @Test
  void aSyncThatFailsInTheBackgroundFailsThePart() throws IOException {
    Path part = folder.resolve("part");
    try (FSDataOutputStream file =
        new LocalRecoverableFsDataOutputStream(folder.resolve("done").toFile(), part.toFile()) {
          @Override
          public void sync() throws IOException {
            throw new IOException("The disk is gone");
          }
        }) {
      PartStream stream = new PartStream(file);
      stream.write(new byte[PartStream.SYNC_BYTES - 1]);
      stream.flush();
      stream.write(new byte[1]);
      assertThatThrownBy(stream::close).hasRootCauseMessage("The disk is gone");
      assertThat(part).hasSize(PartStream.SYNC_BYTES);
    }
  }
}
