package io.sluice.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command's private folder and all that it starts, cleared up at its end or on Ctrl-C. */
final class Workspace implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

  private final Path folder = Files.createTempDirectory("sluice-");
  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final Thread hook;
  private volatile boolean exiting;

  Workspace() throws IOException {
    add(() -> FileUtils.deleteDirectory(folder.toFile()));
    hook =
        ShutdownHookUtil.addShutdownHook(
            () -> {
              exiting = true;
              clearUp();
            },
            "sluice",
            LOG);
  }

  Path folder() {
    return folder;
  }

  /** The settings that put Flink's temporary files here. */
  Map<String, String> flinkSettings() {
    return Map.of("io.tmp.dirs", folder.toString(), "web.tmpdir", folder.toString());
  }

  synchronized <T extends AutoCloseable> T add(T resource) {
    started.push(resource);
    return resource;
  }

  @Override
  public void close() {
    // What fails once Ctrl-C has taken the cluster away is no error to report.
    while (exiting) {
      LockSupport.park();
    }
    clearUp();
    ShutdownHookUtil.removeShutdownHook(hook, "sluice", LOG);
  }

  private synchronized void clearUp() {
    IOUtils.cleanup(LOG, started.toArray(AutoCloseable[]::new));
    started.clear();
  }
}
