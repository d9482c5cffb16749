package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A process whose output and errors are kept, and which is killed with its children on close. */
public final class ChildProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Process process;
  private final Path output;

  public ChildProcess(ProcessBuilder command) throws IOException {
    output = Files.createTempFile("child", ".out");
    process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Gives the process the whole of its standard input. */
  public ChildProcess input(String text) throws IOException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return this;
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the condition holds, and fails with the output if the process ends first. */
  public void await(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (boolean alive = true; !condition.call(); alive = process.isAlive()) {
      assertThat(alive && Instant.now().isBefore(deadline)).as(this::output).isTrue();
      Thread.sleep(100);
    }
  }

  public void awaitOutput(String text) throws Exception {
    await(() -> output().contains(text));
  }

  /** Waits for the process to end with this exit code, and gives its output. */
  public String awaitExit(int code) throws InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as(this::output).isTrue();
    assertThat(process.exitValue()).as(this::output).isEqualTo(code);
    return output();
  }

  @Override
  public void close() throws IOException {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
    Files.deleteIfExists(output);
  }
}
