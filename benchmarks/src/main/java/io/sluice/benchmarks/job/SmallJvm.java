package io.sluice.benchmarks.job;

import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;

/** A {@link Cluster} in a JVM of its own, with a heap of 256 MB. */
public final class SmallJvm implements Job.Engine, AutoCloseable {
  private final Process process;
  private final ObjectOutputStream jobs;
  private final ObjectInputStream answers;

  SmallJvm() throws IOException {
    process =
        new ProcessBuilder(
                command(
                    SmallJvm.class,
                    "-Xmx256m",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-XX:+DisplayVMOutputToStderr"))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    jobs = new ObjectOutputStream(process.getOutputStream());
    jobs.flush();
    answers = new ObjectInputStream(process.getInputStream());
  }

  /** The command for another JVM with this one's class path. */
  public static List<String> command(Class<?> main, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(command, options);
    Collections.addAll(command, "-cp", System.getProperty("java.class.path"), main.getName());
    return command;
  }

  @Override
  public Outcome run(Job job) throws Exception {
    Object answer;
    try {
      jobs.writeObject(job);
      jobs.flush();
      answer = answers.readObject();
    } catch (IOException e) {
      close();
      throw new IllegalStateException(
          "The JVM ended with status " + process.exitValue() + "; 3 means out of memory");
    }
    if (answer instanceof Outcome outcome) {
      return outcome;
    }
    throw new IllegalStateException(answer.toString());
  }

  boolean isAlive() {
    return process.isAlive();
  }

  @Override
  public void close() throws InterruptedException {
    IOUtils.closeQuietly(jobs);
    if (!process.waitFor(20, TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    }
  }

  /** Answers each job on standard input with its outcome or its error, until the input ends. */
  public static void main(String[] args) throws Exception {
    ObjectOutputStream answers = new ObjectOutputStream(System.out);
    answers.flush();
    System.setOut(System.err);
    try (Cluster cluster = new Cluster();
        ObjectInputStream jobs = new ObjectInputStream(System.in)) {
      while (true) {
        Job job = (Job) jobs.readObject();
        try {
          answers.writeObject(cluster.run(job));
        } catch (Exception e) {
          answers.writeObject(Lab.reason(e));
        }
        answers.flush();
      }
    } catch (EOFException e) {
      System.exit(0);
    }
  }
}
