package io.sluice.csv.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.read.PartitionFolders;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.write.Output;
import io.sluice.csv.write.ValuePrinter;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Names the folder of each row, such as {@code day=2024-03-15/shop=7}. */
final class PartitionBuckets implements BucketAssigner<RowData, String> {
  private static final long serialVersionUID = 1L;

  private final TableSpec table;
  private final Consumer<String> used;
  private transient @Nullable List<Key> keys;

  PartitionBuckets(TableSpec table, Consumer<String> used) {
    this.used = used;
    this.table = table;
  }

  @Override
  public String getBucketId(RowData row, BucketAssigner.@Nullable Context context) {
    if (keys == null) {
      keys = table.partitionKeys().stream().map(Key::new).toList();
    }
    String folder = "";
    for (Key key : keys) {
      folder = folder.isEmpty() ? key.folder(row) : folder + Path.SEPARATOR + key.folder(row);
    }
    used.accept(folder);
    return folder;
  }

  @Override
  public SimpleVersionedSerializer<String> getSerializer() {
    return SimpleVersionedStringSerializer.INSTANCE;
  }

  private final class Key {
    private static final int REMEMBERED_NAMES = 10_000;

    private final String name;
    private final int field;
    private final ValuePrinter printer;
    private final Output text = new Output();
    private final Map<String, String> folders = new HashMap<>();

    Key(String name) {
      this.name = name;
      field = table.type().getFieldIndex(name);
      Spelling plain = CsvFormat.of(new Configuration(), ZoneOffset.UTC).spelling();
      printer = new ValuePrinter(table.type().getTypeAt(field), plain, false);
    }

    String folder(RowData row) {
      if (row.isNullAt(field)) {
        return PartitionFolders.name(name, null, table.nullPartition());
      }
      if (folders.size() == REMEMBERED_NAMES) {
        folders.clear();
      }
      text.endAt(0);
      printer.print(row, field, text);
      return folders.computeIfAbsent(
          new String(text.bytes(), 0, text.size(), UTF_8),
          value -> PartitionFolders.name(name, value, table.nullPartition()));
    }
  }
}
