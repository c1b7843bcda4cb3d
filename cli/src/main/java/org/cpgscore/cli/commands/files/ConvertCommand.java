package org.cpgscore.cli.commands.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.cli.mixins.ColumnMixin;
import org.cpgscore.cli.mixins.InputFileMixin;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.SummaryStatisticsMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.Scale;
import org.cpgscore.genome.Manifest;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.format.ContentType;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.files.ConvertMatrixJob;
import org.cpgscore.workflow.files.ConvertTableJob;
import org.cpgscore.workflow.input.MatrixOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore convert}. */
@Command(
    name = "convert",
    description = "Rewrites a matrix in another format, or any other input as plain TSV.",
    footer = {
      "  cpgscore convert --methylation betas.rds --out betas.cpgm",
      "  cpgscore convert --sumstats supplement.xlsx --out ewas.tsv"
    })
public final class ConvertCommand extends BaseCommand {
  /** The content types to which each type-specific option applies. */
  private static final Map<String, Set<ContentType>> CONTENT_TYPES_BY_OPTION =
      Map.of(
          "--scale", Set.of(ContentType.METHYLATION),
          "--to", Set.of(ContentType.METHYLATION),
          "--n", Set.of(ContentType.SUMSTATS),
          "--columns", Set.of(ContentType.SUMSTATS, ContentType.WEIGHTS),
          "--analysis", Set.of(ContentType.SUMSTATS, ContentType.WEIGHTS));

  @Mixin private InputFileMixin files;
  @Mixin private ColumnMixin columns;

  @Mixin
  private final OutputMixin out =
      OutputMixin.forFile(
          "Output file: .cpgm, .tsv[.gz] or .csv[.gz] for a matrix; otherwise .tsv.");

  @Option(names = "--scale", order = 11, paramLabel = "SCALE", description = MatrixMixin.SCALE_HELP)
  private @Nullable Scale scale;

  @Option(
      names = "--to",
      order = 12,
      paramLabel = "SCALE",
      description = "Convert the values to this scale: beta, m or percent (default: unchanged).")
  private @Nullable Scale outputScale;

  @Option(
      names = "--n",
      order = 21,
      paramLabel = "N",
      description = SummaryStatisticsMixin.SAMPLE_SIZE_HELP)
  private @Nullable Double sampleSize;

  @Override
  protected List<String> execute(ExecutionContext context) {
    Map<ContentType, List<InputSource>> sourcesByType = files.getSpecifiedFiles();
    if (sourcesByType.size() != 1) {
      throw new InputException(
          "Specify exactly one input: --methylation, --sumstats, --weights, --pheno or"
              + " --manifest.");
    }
    ContentType contentType = sourcesByType.keySet().iterator().next();
    CONTENT_TYPES_BY_OPTION.forEach((option, applicableTypes) -> {
      if (isSpecified(option) && !applicableTypes.contains(contentType)) {
        throw InputException.of("%s does not apply to %s.", option, contentType.getOptionName());
      }
    });
    String summary = convertInput(contentType, sourcesByType.values().iterator().next(), context);
    return List.of("Wrote " + summary + " to " + out.getPath() + ".");
  }

  /** Runs the job for {@code contentType}, and returns a description of what it wrote. */
  private String convertInput(
      ContentType contentType, List<InputSource> sources, ExecutionContext context) {
    Path outputFile = out.getPath();
    InputSource source = sources.getFirst();
    return switch (contentType) {
      case METHYLATION -> {
        var job =
            new ConvertMatrixJob(
                new MatrixOptions(sources, Optional.ofNullable(scale)),
                Optional.ofNullable(outputScale));
        MethylationMatrix matrix = runJob(job, outputFile, context);
        yield Messages.formatCount(matrix.getProbeCount(), "probe")
            + " by "
            + Messages.formatCount(matrix.getSampleCount(), "sample");
      }
      case SUMSTATS -> {
        var job =
            new ConvertTableJob.ForSummaryStatistics(
                source,
                columns.toColumnSelection(),
                OptionConverters.requireInRangeIfPresent("--n", sampleSize, 10, 1e8));
        yield "the statistics of "
            + Messages.formatCount(runJob(job, outputFile, context).getProbeCount(), "probe");
      }
      case WEIGHTS -> {
        var job = new ConvertTableJob.ForWeights(source, columns.toColumnSelection());
        yield Messages.formatCount(runJob(job, outputFile, context).size(), "weight");
      }
      case PHENO -> {
        PhenotypeTable table =
            runJob(new ConvertTableJob.ForPhenotypes(source), outputFile, context);
        yield Messages.formatCount(table.columns().getFirst().cells().size(), "sample");
      }
      default -> {
        Manifest manifest = runJob(new ConvertTableJob.ForManifest(source), outputFile, context);
        yield Messages.formatCount(manifest.probeIds().size(), "position");
      }
    };
  }
}
