package io.sluice.query.state;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The operating system's lock on a file, which ends with its process however that ends. */
final class LocalLock implements Closeable {
  /** Closing any channel of a file drops the process's lock on it, so never open a second one. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private LocalLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static Optional<Closeable> tryLock(Path path) throws IOException {
    Path file = Objects.requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName());
    if (!HELD.add(file)) {
      return Optional.empty();
    }
    LocalLock lock = null;
    boolean locked = false;
    try {
      lock =
          new LocalLock(
              file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      locked = lock.channel.tryLock() != null;
      return locked ? Optional.of(lock) : Optional.empty();
    } finally {
      if (lock == null) {
        HELD.remove(file);
      } else if (!locked) {
        lock.close();
      }
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(file);
  }
}
