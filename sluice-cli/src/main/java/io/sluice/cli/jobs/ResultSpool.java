package io.sluice.cli.jobs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * The rows of one query, on their way from its job to its reader. All but the newest wait in files.
 * So a batch job never waits for its reader, and ends. A streaming job may have no end, and waits.
 */
final class ResultSpool {
  static final int PAGE_BYTES = 1 << 20;
  static final int STREAMING_BACKLOG_BYTES = 16 << 20;

  /** The job's operator is a copy, which can bring only an id along. */
  private static final Map<UUID, ResultSpool> OPEN = new ConcurrentHashMap<>();

  private static final ListSerializer<byte[]> ROWS =
      new ListSerializer<>(BytePrimitiveArraySerializer.INSTANCE);

  /** Rows that came after the barrier of one checkpoint, so that any later one covers them. */
  private record Page(Path file, int bytes, long barrier) {}

  private final UUID id = UUID.randomUUID();
  private final Path folder;
  private final boolean streaming;
  private final Deque<Page> pages = new ArrayDeque<>();
  private long pagedBytes;
  private List<byte[]> newest = new ArrayList<>();
  private int newestBytes;
  private long lastBarrier;
  private long released;
  private boolean closed;

  private ResultSpool(Path folder, boolean streaming, boolean checkpointed) {
    this.folder = folder;
    this.streaming = streaming;
    released = checkpointed ? 0 : Long.MAX_VALUE;
  }

  /** If {@code checkpointed}, the reader gets a row once no restart can repeat it. */
  static ResultSpool open(Path folder, boolean streaming, boolean checkpointed) {
    ResultSpool spool = new ResultSpool(folder, streaming, checkpointed);
    OPEN.put(spool.id, spool);
    return spool;
  }

  static ResultSpool find(UUID id) {
    return requireNonNull(OPEN.get(id), "The query was closed.");
  }

  UUID id() {
    return id;
  }

  synchronized void add(byte[] row) throws IOException, InterruptedException {
    // Rows that wait for a checkpoint must not hold the job, which has to take it.
    while (streaming && pagedBytes > STREAMING_BACKLOG_BYTES && hasReleasedPage()) {
      wait();
    }
    if (closed) {
      return;
    }
    newest.add(row);
    newestBytes += Integer.BYTES + row.length;
    if (newestBytes >= PAGE_BYTES) {
      writePage();
    }
  }

  synchronized void barrier(long checkpoint) throws IOException {
    writePage();
    lastBarrier = checkpoint;
  }

  /** Lets the reader have the rows that came before this checkpoint. */
  synchronized void release(long checkpoint) {
    released = Math.max(released, checkpoint);
  }

  /** Forgets the rows after this checkpoint, which the job is about to give again. */
  synchronized void rewindTo(long checkpoint) {
    takeNewest();
    while (!pages.isEmpty() && pages.getLast().barrier >= checkpoint) {
      delete(pages.removeLast());
    }
    lastBarrier = checkpoint;
    release(checkpoint);
  }

  /** The next rows, if any are ready. */
  synchronized List<byte[]> take() throws IOException {
    if (!hasReleasedPage()) {
      return lastBarrier < released ? takeNewest() : List.of();
    }
    Page page = pages.getFirst();
    List<byte[]> rows = ROWS.deserialize(new DataInputDeserializer(Files.readAllBytes(page.file)));
    delete(pages.removeFirst());
    return rows;
  }

  synchronized boolean isEmpty() {
    return pages.isEmpty() && newest.isEmpty();
  }

  synchronized void close() {
    closed = true;
    OPEN.remove(id);
    rewindTo(0);
  }

  private boolean hasReleasedPage() {
    return !pages.isEmpty() && pages.getFirst().barrier < released;
  }

  private void writePage() throws IOException {
    if (newest.isEmpty()) {
      return;
    }
    DataOutputSerializer bytes = new DataOutputSerializer(Integer.BYTES + newestBytes);
    ROWS.serialize(takeNewest(), bytes);
    Page page = new Page(Files.createTempFile(folder, "rows", ""), bytes.length(), lastBarrier);
    try {
      Files.write(page.file, bytes.getCopyOfBuffer());
    } catch (IOException e) {
      page.file.toFile().delete();
      throw new IOException("Could not keep the query's rows in " + folder, e);
    }
    pages.add(page);
    pagedBytes += page.bytes;
  }

  private List<byte[]> takeNewest() {
    List<byte[]> rows = newest;
    newest = new ArrayList<>();
    newestBytes = 0;
    return rows;
  }

  private void delete(Page page) {
    // What stays goes with the command's folder.
    page.file.toFile().delete();
    pagedBytes -= page.bytes;
    notifyAll();
  }
}
