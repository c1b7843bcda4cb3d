package org.cpgscore.cli.mixins;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.format.ContentType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that name an input and declare its content type, for commands that accept any type.
 */
public final class InputFileMixin {
  private final Map<ContentType, List<InputSource>> sourcesByType =
      new EnumMap<>(ContentType.class);

  @Option(
      names = "--methylation",
      order = 1,
      split = ",",
      paramLabel = "FILE",
      description = "Methylation matrix, in one or more files.")
  private List<InputSource> methylation = new ArrayList<>();

  @Option(
      names = "--sumstats",
      order = 2,
      paramLabel = "FILE",
      description = "EWAS summary statistics.")
  private @Nullable InputSource sumstats;

  @Option(names = "--weights", order = 3, paramLabel = "FILE", description = "Score weights.")
  private @Nullable InputSource weights;

  @Option(names = "--pheno", order = 4, paramLabel = "FILE", description = "Phenotype table.")
  private @Nullable InputSource pheno;

  @Option(names = "--manifest", order = 5, paramLabel = "FILE", description = "Probe positions.")
  private @Nullable InputSource manifest;

  /** Adds the {@code source} of a command-specific option to the inputs, unless it is null. */
  public InputFileMixin withSource(ContentType contentType, @Nullable InputSource source) {
    if (source != null) {
      sourcesByType.put(contentType, List.of(source));
    }
    return this;
  }

  /** Returns the specified files by content type. */
  public Map<ContentType, List<InputSource>> getSpecifiedFiles() {
    if (!methylation.isEmpty()) {
      sourcesByType.put(ContentType.METHYLATION, methylation);
    }
    withSource(ContentType.SUMSTATS, sumstats).withSource(ContentType.WEIGHTS, weights);
    return withSource(ContentType.PHENO, pheno)
        .withSource(ContentType.MANIFEST, manifest)
        .sourcesByType;
  }
}
