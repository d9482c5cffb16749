package io.sluice.query.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.table.data.RowData;

/**
 * Puts all rows in the sink's own folder. Flink 2.2's FileSink restores each bucket with the path
 * that it had, so every folder gets a bucket of its own, with an id that leads back to the folder.
 */
record OwnFolder(String bucket) implements BucketAssigner<RowData, String> {

  OwnFolder(Path folder) {
    this(UUID.nameUUIDFromBytes(folder.toString().getBytes(UTF_8)) + "/..");
  }

  @Override
  public String getBucketId(RowData row, Context context) {
    return bucket;
  }

  @Override
  public SimpleVersionedSerializer<String> getSerializer() {
    return SimpleVersionedStringSerializer.INSTANCE;
  }
}
