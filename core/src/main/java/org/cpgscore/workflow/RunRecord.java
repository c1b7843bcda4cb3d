package org.cpgscore.workflow;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cpgscore.io.Checksums;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.runtime.Version;

/**
 * The content of {@code run.json} that is known before a job runs.
 *
 * @param options the options as the user specified them
 * @param inputs the name, size and checksum of each input file
 */
public record RunRecord(
    RunDescriptor descriptor, Map<String, Object> options, List<Map<String, Object>> inputs) {
  /** Larger files get a CRC32C, which is faster to compute. */
  private static final long MAX_SHA256_BYTES = 128L << 20;

  /** Creates a record with the checksums of {@code sources}, reading each file once. */
  public static RunRecord create(
      RunDescriptor descriptor, Map<String, Object> options, List<InputSource> sources) {
    return new RunRecord(descriptor, options, List.of()).addInputs(sources);
  }

  /** Returns a copy that also lists {@code sources}, reading each file once. */
  RunRecord addInputs(List<InputSource> sources) {
    return new RunRecord(
        descriptor,
        options,
        Stream.concat(inputs.stream(), sources.stream().map(RunRecord::describeInput)).toList());
  }

  private static Map<String, Object> describeInput(InputSource source) {
    Map<String, Object> input = new LinkedHashMap<>();
    input.put("file", source.getName());
    input.put("bytes", source.getByteCount());
    if (source.getByteCount() <= MAX_SHA256_BYTES) {
      input.put("sha256", Checksums.computeSha256(source));
    } else {
      input.put("crc32c", Checksums.computeCrc32c(source));
    }
    return input;
  }

  /** Writes {@code run.json} in {@code directory}, with the job's {@code metadata} and its log. */
  void writeJson(Map<String, Object> metadata, Path directory, ExecutionContext context) {
    RunLog log = context.log();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", Version.getCurrent());
    json.put("command", descriptor.command());
    json.put("options", options);
    json.put("seed", descriptor.seed());
    json.put("threads", context.executor().getThreadCount());
    json.put("inputs", inputs);
    json.put("input_interpretation", log.getInterpretations());
    json.put("counts", log.getCounts());
    json.putAll(metadata);
    json.put("warnings", listMessages(log, true));
    json.put("notes", listMessages(log, false));
    Map<String, Double> seconds = log.getTimings();
    seconds.replaceAll((_, time) -> Math.round(time * 1000) / 1000.0);
    json.put("timings", seconds);
    try {
      String text =
          new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(json);
      Files.writeString(directory.resolve("run.json"), text + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> listMessages(RunLog log, boolean warnings) {
    return log.getEntries().stream()
        .filter(entry -> entry.warning() == warnings)
        .map(RunLog.Entry::text)
        .toList();
  }
}
