package io.sluice.localkafka;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** What runs in a broker's JVM. Its arguments are the broker's folder and the cluster's id. */
final class BrokerMain {
  static final String SETTINGS_FILE = "server.properties";
  static final String READY = "The broker is ready";

  private BrokerMain() {}

  public static void main(String[] args) {
    Path folder = Path.of(args[0]);
    new Thread(() -> dieWithParent(folder), "parent-watch").start();
    try {
      start(folder.resolve(SETTINGS_FILE).toString(), args[1]);
      System.out.println(READY);
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void start(String settings, String clusterId) throws IOException {
    String[] format = {"format", "--ignore-formatted", "--cluster-id=" + clusterId, "-c", settings};
    StorageTool.execute(format, System.err);
    new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(settings), false), Time.SYSTEM)
        .startup();
  }

  /** The system closes the parent's end of standard input however the parent ends. */
  private static void dieWithParent(Path folder) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      // The broker goes on writing by path, and would halt this JVM on losing its folder.
      Exit.setHaltProcedure((status, message) -> LockSupport.park());
      Exit.setExitProcedure((status, message) -> LockSupport.park());
      Utils.delete(Files.move(folder, Path.of(folder + "-gone")).toFile());
    } catch (IOException e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
