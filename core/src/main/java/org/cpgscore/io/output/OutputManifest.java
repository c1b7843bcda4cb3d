package org.cpgscore.io.output;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The hidden file that lists what a command wrote to a directory, so that only the same command
 * replaces those files.
 *
 * @param command the command's name; empty if it writes no {@code run.json}
 * @param files the regular files that still exist, relative to the directory
 */
record OutputManifest(String command, List<Path> files) {
  static final String FILE_NAME = ".cpgscore-files";

  private static final String COMMAND_PREFIX = "#command=";
  private static final String RUN_RECORD = "run.json";

  /** Returns the manifest of {@code directory}, which lists no files if there is none. */
  static OutputManifest readManifest(Path directory) {
    Path manifestFile = directory.resolve(FILE_NAME);
    if (!Files.isRegularFile(manifestFile) || !Files.isReadable(manifestFile)) {
      return new OutputManifest("", List.of());
    }
    try {
      List<String> lines = readText(manifestFile).lines().toList();
      List<Path> files = new ArrayList<>();
      for (String name : lines) {
        Path file = directory.resolve(name);
        if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
            && file.toRealPath().startsWith(directory.toRealPath())) {
          files.add(Path.of(name));
        }
      }
      if (!lines.isEmpty() && lines.getFirst().startsWith(COMMAND_PREFIX)) {
        return new OutputManifest(lines.getFirst().substring(COMMAND_PREFIX.length()), files);
      }
      // Release 0.1.0 records the command only in run.json.
      return new OutputManifest(
          files.contains(Path.of(RUN_RECORD)) ? readCommand(directory.resolve(RUN_RECORD)) : "",
          files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String readCommand(Path runRecord) throws IOException {
    try {
      return JsonParser.parseString(readText(runRecord)) instanceof JsonObject json
              && json.get("command") instanceof JsonPrimitive name
          ? name.getAsString()
          : "";
    } catch (JsonParseException _) {
      return "";
    }
  }

  private static String readText(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  void writeManifest(Path directory) throws IOException {
    Files.write(
        directory.resolve(FILE_NAME),
        Stream.concat(Stream.of(COMMAND_PREFIX + command), files.stream().map(Path::toString))
            .toList());
  }

  /** Returns the command as a noun phrase, for messages. */
  String describeCommand() {
    return command.isEmpty() ? "another command" : "the command \"" + command + "\"";
  }
}
