package io.sluice.query;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;

/** What ORC's own reader finds in a file, as lists, maps and values that print plainly. */
final class OrcRows {
  private OrcRows() {}

  static List<List<?>> read(Path file) throws IOException {
    Reader reader =
        OrcFile.createReader(
            new org.apache.hadoop.fs.Path(file.toUri()),
            OrcFile.readerOptions(new Configuration()).useUTCTimestamp(true));
    var batch = reader.getSchema().createRowBatch();
    List<List<?>> rows = new ArrayList<>();
    try (RecordReader records = reader.rows()) {
      while (records.nextBatch(batch)) {
        for (int row = 0; row < batch.size; row++) {
          rows.add(fields(reader.getSchema().getChildren(), batch.cols, row));
        }
      }
    }
    return rows;
  }

  private static List<Object> fields(List<TypeDescription> types, ColumnVector[] vectors, int row) {
    return IntStream.range(0, vectors.length)
        .mapToObj(i -> value(types.get(i), vectors[i], row))
        .toList();
  }

  private static Object value(TypeDescription type, ColumnVector vector, int row) {
    int at = vector.isRepeating ? 0 : row;
    if (!vector.noNulls && vector.isNull[at]) {
      return null;
    }
    List<TypeDescription> parts = type.getChildren();
    return switch (type.getCategory()) {
      case BOOLEAN -> ((LongColumnVector) vector).vector[at] == 1;
      case DATE -> LocalDate.ofEpochDay(((LongColumnVector) vector).vector[at]);
      case STRING -> ((BytesColumnVector) vector).toString(at);
      case BINARY -> base64((BytesColumnVector) vector, at);
      case TIMESTAMP -> time((TimestampColumnVector) vector, at);
      case STRUCT -> fields(parts, ((StructColumnVector) vector).fields, at);
      case LIST ->
          entries(vector, at)
              .mapToObj(i -> value(parts.get(0), ((ListColumnVector) vector).child, i))
              .toList();
      case MAP -> map(parts, (MapColumnVector) vector, at);
      default -> {
        StringBuilder number = new StringBuilder();
        vector.stringifyValue(number, at);
        yield number.toString();
      }
    };
  }

  private static String base64(BytesColumnVector bytes, int at) {
    int from = bytes.start[at];
    return Base64.getEncoder()
        .encodeToString(Arrays.copyOfRange(bytes.vector[at], from, from + bytes.length[at]));
  }

  /** The vector has the milliseconds twice, and in the last second of 1969 a negative fraction. */
  private static LocalDateTime time(TimestampColumnVector times, int at) {
    Instant time = Instant.ofEpochMilli(times.time[at]).plusNanos(times.nanos[at] % 1_000_000);
    return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }

  private static Map<Object, Object> map(List<TypeDescription> parts, MapColumnVector map, int at) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    entries(map, at)
        .forEach(
            i -> entries.put(value(parts.get(0), map.keys, i), value(parts.get(1), map.values, i)));
    return entries;
  }

  private static IntStream entries(ColumnVector vector, int at) {
    MultiValuedColumnVector lists = (MultiValuedColumnVector) vector;
    return IntStream.range((int) lists.offsets[at], (int) (lists.offsets[at] + lists.lengths[at]));
  }
}
