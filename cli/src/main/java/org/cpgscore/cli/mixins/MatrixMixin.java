package org.cpgscore.cli.mixins;

import java.util.List;
import java.util.Optional;
import org.cpgscore.data.Scale;
import org.cpgscore.io.InputSource;
import org.cpgscore.workflow.input.MatrixOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the methylation matrix. */
public final class MatrixMixin {
  public static final String SCALE_HELP =
      "Scale of the matrix: beta, m, percent or residual (default: detected from the values).";

  @Option(
      names = "--methylation",
      order = 10,
      required = true,
      split = ",",
      paramLabel = "FILE",
      description =
          "Methylation matrix, with probes as rows or columns: text, R, xlsx, Parquet, HDF5 or"
              + " .cpgm. Several files, split by chromosome or batch, are joined.")
  private List<InputSource> methylation;

  @Option(names = "--scale", order = 11, paramLabel = "SCALE", description = SCALE_HELP)
  private @Nullable Scale scale;

  public MatrixOptions toOptions() {
    return new MatrixOptions(methylation, getScale());
  }

  public List<InputSource> getSources() {
    return methylation;
  }

  public Optional<Scale> getScale() {
    return Optional.ofNullable(scale);
  }
}
