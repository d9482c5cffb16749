package io.sluice.csv.scan;

import io.sluice.csv.options.CsvOptions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * The files that a table's {@code path} stands for.
 *
 * @param pattern a regular expression that each file's whole path must match
 */
@Internal
public record FileListing(Path path, @Nullable String pattern) implements Serializable {
  private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[{]");
  private static final int ATTEMPTS = 100;
  private static final int MAX_DEPTH = 100;

  public static FileListing of(ReadableConfig options) {
    ConfigOption<String> option = FileSystemConnectorOptions.SOURCE_PATH_REGEX_PATTERN;
    try {
      options.getOptional(option).ifPresent(Pattern::compile);
    } catch (PatternSyntaxException e) {
      throw new ValidationException(
          "The option '%s' is not a regular expression.".formatted(option.key()), e);
    }
    return new FileListing(absolute(options.get(CsvOptions.PATH)), options.get(option));
  }

  /**
   * A relative path is resolved where the query is planned, since a cluster works in another
   * folder.
   */
  public static Path absolute(String path) {
    if (path.isBlank()) {
      throw new ValidationException("A path must not be empty.");
    }
    Path given = new Path(path);
    try {
      boolean relative = given.toUri().getScheme() == null && !given.isAbsolute();
      return relative ? given.makeQualified(given.getFileSystem()) : given;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the path is a glob. A file that really has such a name is taken as it is. */
  public boolean isGlob() throws IOException {
    return !base().equals(path);
  }

  public boolean isOneFile() throws IOException {
    FileSystem files = path.getFileSystem();
    return files.exists(path) && !files.getFileStatus(path).isDir();
  }

  /** The files in the order of their paths, with those in subfolders and without hidden ones. */
  public List<FileStatus> list() throws IOException {
    Path base = base();
    FileSystem files = path.getFileSystem();
    if (!files.exists(base)) {
      throw new FileNotFoundException("The table's 'path' does not exist: " + path);
    }
    List<FileStatus> found = new ArrayList<>();
    if (base.equals(path)) {
      addAll(files, files.getFileStatus(base), found, 0);
    } else {
      int known =
          base.getPath().endsWith(Path.SEPARATOR)
              ? base.getPath().length()
              : base.getPath().length() + 1;
      addMatches(
          files, base, List.of(path.getPath().substring(known).split(Path.SEPARATOR)), found, 0);
    }
    Predicate<String> wanted =
        pattern == null ? name -> true : Pattern.compile(pattern).asMatchPredicate();
    Map<String, FileStatus> byPath = new TreeMap<>();
    found.forEach(file -> byPath.put(file.getPath().getPath(), file));
    byPath.keySet().removeIf(wanted.negate());
    return List.copyOf(byPath.values());
  }

  /** A folder's entries, without the hidden ones. */
  public static List<FileStatus> visibleEntries(FileSystem files, Path folder) throws IOException {
    return entries(files, folder).stream().filter(entry -> !isHidden(entry)).toList();
  }

  /** A folder's entries, also while others come and go. */
  public static List<FileStatus> entries(FileSystem files, Path folder) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        FileStatus[] entries = files.listStatus(folder);
        if (entries == null) {
          throw new IOException("Could not list the folder " + folder);
        }
        return List.of(entries);
      } catch (FileNotFoundException e) {
        // The local file system fails if an entry is renamed meanwhile, as a sink's parts are.
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static boolean isHidden(FileStatus entry) {
    String name = entry.getPath().getName();
    if (name.startsWith(".") || name.startsWith("_")) {
      return !(entry.isDir() && name.contains("="));
    }
    // Excel's lock files, and a scan's own dead letters.
    return name.startsWith("~$") || DeadLetterFiles.isOne(name);
  }

  /** The longest start of the path that is no glob. */
  private Path base() throws IOException {
    Path base = path;
    while (GLOB_CHARACTER.matcher(base.getPath()).find() && !path.getFileSystem().exists(base)) {
      base = base.getParent();
    }
    return base;
  }

  private static void addAll(FileSystem files, FileStatus entry, List<FileStatus> found, int depth)
      throws IOException {
    if (!entry.isDir()) {
      found.add(entry);
      return;
    }
    for (FileStatus child : entriesAt(files, entry.getPath(), depth)) {
      addAll(files, child, found, depth + 1);
    }
  }

  private static void addMatches(
      FileSystem files, Path folder, List<String> glob, List<FileStatus> found, int depth)
      throws IOException {
    List<String> rest = glob.subList(1, glob.size());
    boolean anyDepth = glob.get(0).equals("**") && !rest.isEmpty();
    if (anyDepth) {
      addMatches(files, folder, rest, found, depth);
    }
    PathMatcher matcher = matcher(glob.get(0));
    for (FileStatus entry : entriesAt(files, folder, depth)) {
      if (!matcher.matches(Paths.get(entry.getPath().getName()))) {
        continue;
      }
      if (rest.isEmpty()) {
        addAll(files, entry, found, depth + 1);
      } else if (entry.isDir()) {
        addMatches(files, entry.getPath(), anyDepth ? glob : rest, found, depth + 1);
      }
    }
  }

  private static PathMatcher matcher(String glob) throws IOException {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw new IOException(
          "In the table's 'path', %s neither exists nor is a glob: %s"
              .formatted(glob, e.getDescription()),
          e);
    }
  }

  private static List<FileStatus> entriesAt(FileSystem files, Path folder, int depth)
      throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException(
          "Folders are nested more than %d deep at %s".formatted(MAX_DEPTH, folder));
    }
    return visibleEntries(files, folder);
  }
}
