package io.sluice.query.state;

import java.net.URI;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** The scheme {@code remote}: the local disk, as a file system that has no locks. */
public final class RemoteFiles implements FileSystemFactory {
  @Override
  public String getScheme() {
    return "remote";
  }

  @Override
  public FileSystem create(URI uri) {
    return new LocalFileSystem() {
      @Override
      public URI getUri() {
        return URI.create("remote:///");
      }

      @Override
      public boolean isDistributedFS() {
        return true;
      }
    };
  }
}
