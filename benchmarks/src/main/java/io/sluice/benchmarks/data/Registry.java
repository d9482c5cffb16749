package io.sluice.benchmarks.data;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Serves three versions of the schema of {@link Shape#MIXED} by id, as a schema registry does. Each
 * has one optional field more than the last.
 */
final class Registry implements AutoCloseable {
  private static final int VERSIONS = 3;

  private final HttpServer server;

  Registry() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    List<RowType.RowField> fields = new ArrayList<>(Shape.MIXED.type().getFields());
    for (int id = 1; id <= VERSIONS; id++) {
      String schema = AvroSchemaConverter.convertToSchema(new RowType(false, fields)).toString();
      byte[] answer = new ObjectMapper().writeValueAsBytes(Map.of("schema", schema));
      server.createContext(
          "/schemas/ids/" + id,
          exchange -> {
            try (exchange) {
              exchange.sendResponseHeaders(200, answer.length);
              exchange.getResponseBody().write(answer);
            }
          });
      fields.add(new RowType.RowField("added_" + id, new IntType()));
    }
    server.start();
  }

  /** A record of the first version, as one of any version. An added field is NULL: a zero byte. */
  static byte[] frame(byte[] record, Random random) {
    int added = random.nextInt(VERSIONS);
    return ByteBuffer.allocate(1 + Integer.BYTES + record.length + added)
        .put((byte) 0)
        .putInt(1 + added)
        .put(record)
        .array();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
