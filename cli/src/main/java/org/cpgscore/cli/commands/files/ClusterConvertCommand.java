package org.cpgscore.cli.commands.files;

import java.util.List;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.ClusterPlatform;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code convert} on a cluster. */
@Command(
    name = "convert",
    description =
        "Rewrites a matrix as a directory of .cpgm parts, which cluster jobs read directly.",
    footer =
        "  spark-submit cpgscore-spark.jar convert --methylation betas.csv --out"
            + " hdfs:///data/betas")
public final class ClusterConvertCommand extends BaseCommand {
  private final ClusterPlatform platform;

  @Option(
      names = "--methylation",
      required = true,
      paramLabel = "FILE",
      description =
          "Methylation matrix: a file or a directory of files, in any Hadoop file system.")
  private InputSource methylation;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "Output directory for the parts, in any Hadoop file system.")
  private String outputDirectory;

  public ClusterConvertCommand(ClusterPlatform platform) {
    this.platform = platform;
  }

  @Override
  protected List<String> execute(ExecutionContext context) {
    int partCount = platform.writeParts(methylation, outputDirectory, force, context);
    return List.of(
        "Wrote " + Messages.formatCount(partCount, "part") + " to " + outputDirectory + ".");
  }
}
