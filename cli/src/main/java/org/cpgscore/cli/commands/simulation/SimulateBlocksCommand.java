package org.cpgscore.cli.commands.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.cpgscore.cli.mixins.LdpredMixin;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.mixins.RegionMixin;
import org.cpgscore.cli.mixins.SexChromosomeMixin;
import org.cpgscore.cli.mixins.SummaryStatisticsMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.cli.support.OptionCustomizer;
import org.cpgscore.io.InputSource;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.simulation.BlockReport;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.simulation.synthetic.BloodSimulator;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.score.RunJob;
import org.cpgscore.workflow.simulation.BlockModels;
import org.cpgscore.workflow.simulation.CaseControlStudyWriter;
import org.cpgscore.workflow.simulation.SimulateBlocksJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** {@code cpgscore simulate blocks}. */
@Command(
    name = "blocks",
    description = {
      "Compares LDpred2 on CoMeBack regions, windows, TADs and random blocks with P+T.",
      "Without --sumstats and --methylation, it generates a case-control study."
    },
    modelTransformer = SimulateBlocksCommand.OptionTransformer.class,
    footer = {
      "  cpgscore simulate blocks --sumstats ewas.csv --methylation betas.csv --pheno pheno.csv \\",
      "      --trait status --manifest 450k --genome hg38 --blocks tads --out comparison"
    })
final class SimulateBlocksCommand extends BaseCommand {
  private static final int MIN_SAMPLE_COUNT = 50;
  private static final int MAX_MODEL_COUNT = 100;

  private static final Set<String> GENERATOR_OPTIONS =
      Set.of("--probes", "--people", "--train", "--causal", "--variance");

  @Mixin private SummaryStatisticsMixin ewas;
  @Mixin private MatrixMixin matrix;
  @Mixin private PhenotypeMixin phenotypes;
  @Mixin private RegionMixin regions;
  @Mixin private LdpredMixin ldpred;
  @Mixin private SexChromosomeMixin sexChromosomes;
  @Mixin private final OutputMixin output = OutputMixin.forDirectory("the results");

  @Option(
      names = "--reference",
      order = 39,
      split = ",",
      paramLabel = "FILE",
      description = "Reference cohort's matrix, used to find blocks and estimate correlations.")
  private List<InputSource> reference = new ArrayList<>();

  @Option(
      names = "--kinds",
      order = 50,
      split = ",",
      paramLabel = "TYPE",
      description =
          "Block types to compare: comeback, window, bed, random, list (default: all but list).")
  private List<RegionFinder.Strategy> strategies = new ArrayList<>();

  @Option(
      names = "--windows",
      order = 51,
      split = ",",
      paramLabel = "BP",
      converter = OptionConverters.BasePairs.class,
      defaultValue = "5kb,10kb,20kb,100kb,500kb,1Mb",
      description = "Window widths (default: ${DEFAULT-VALUE}).")
  private List<Integer> windowWidths;

  @Option(
      names = "--random-sets",
      order = 52,
      paramLabel = "N",
      description = "Number of random block sets (default 10).")
  private int randomSetCount = 10;

  @Option(
      names = "--probes",
      order = 80,
      paramLabel = "N",
      description =
          "Number of probes in a generated study (default: 10,000, or all in --manifest or"
              + " --regions).")
  private int probeCount;

  @Option(
      names = "--people",
      order = 81,
      paramLabel = "N",
      description = "Sample size of the generated target cohort (default 1227).")
  private int targetSampleCount = 1227;

  @Option(
      names = "--train",
      order = 82,
      paramLabel = "N",
      description = "Sample size of the generated EWAS (default 2015).")
  private int discoverySampleCount = 2015;

  @Option(
      names = "--causal",
      order = 83,
      paramLabel = "N",
      description = "Number of causal probes in a generated study (default 30).")
  private int causalProbeCount = 30;

  @Option(
      names = "--variance",
      order = 84,
      paramLabel = "FRACTION",
      description = "Fraction of liability variance explained by the causal probes (default 0.2).")
  private double explainedVariance = 0.2;

  static final class OptionTransformer implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      return new OptionCustomizer(command)
          .removeOptions(RegionMixin.COMEBACK_SETTINGS)
          .removeOptions(List.of("--window", "--blocks-by"))
          .setDescription("--sumstats", "EWAS summary statistics for all probes.")
          .setDescription("--methylation", "Methylation matrix of the target cohort.")
          .command();
    }
  }

  @Override
  protected List<String> execute(ExecutionContext context) {
    Map.of("--windows", RegionFinder.Strategy.WINDOW, "--random-sets", RegionFinder.Strategy.RANDOM)
        .forEach((option, strategy) -> {
          if (isSpecified(option) && !strategies.isEmpty() && !strategies.contains(strategy)) {
            throw InputException.of("%s requires %s in --kinds.", option, strategy.getId());
          }
        });
    OptionConverters.requireInRange(
        "The number of --windows", windowWidths.size(), 1, MAX_MODEL_COUNT);
    BlockModels models =
        new BlockModels(
            Set.copyOf(strategies),
            windowWidths.stream()
                .map(width -> OptionConverters.requireAtLeast("--windows", width, 1))
                .distinct()
                .toList(),
            OptionConverters.requireInRange("--random-sets", randomSetCount, 1, MAX_MODEL_COUNT));
    SimulateBlocksJob job =
        new SimulateBlocksJob(
            isSpecified("--sumstats") || isSpecified("--methylation")
                ? createUserSource()
                : createGeneratedSource(),
            regions.toOptions(),
            models,
            ldpred.toOptions(),
            seed);
    return List.of(
        BlockReport.formatSummary(runJob(job, output.getPath(), context)),
        Messages.format(
            "The tables are in %s and %s.",
            output.getPath().resolve("models.tsv"), output.getPath().resolve(HtmlPage.FILE_NAME)));
  }

  private SimulateBlocksJob.StudySource createUserSource() {
    if (!isSpecified("--sumstats") || !isSpecified("--methylation")) {
      throw new InputException("Specify both --sumstats and --methylation, or neither.");
    }
    rejectOptions(
        GENERATOR_OPTIONS.stream(),
        "%s applies only to a generated study. Remove it, or omit --sumstats and --methylation.");
    return new SimulateBlocksJob.StudySource.UserFiles(
        ewas.toOptions(),
        new RunJob.Methylation(
            matrix.getSources(), reference, matrix.getScale(), sexChromosomes.isKept()),
        phenotypes.toOptions());
  }

  private SimulateBlocksJob.StudySource createGeneratedSource() {
    Stream<String> userDataOptions =
        Stream.of("ewas", "matrix", "phenotypes")
            .flatMap(mixin -> Objects.requireNonNull(spec.mixins().get(mixin)).options().stream())
            .map(OptionSpec::longestName);
    rejectOptions(
        Stream.concat(userDataOptions, Stream.of("--reference")),
        "%s describes input data, so it requires --sumstats and --methylation.");
    return new SimulateBlocksJob.StudySource.Generated(
        new CaseControlStudyWriter(
            new SyntheticStudy.Architecture.Causal(
                OptionConverters.requireAtLeast("--causal", causalProbeCount, 1),
                OptionConverters.requireInRange("--variance", explainedVariance, 0, 1)),
            OptionConverters.requireInRange("--train", discoverySampleCount, MIN_SAMPLE_COUNT, 1e6),
            OptionConverters.requireInRange("--people", targetSampleCount, MIN_SAMPLE_COUNT, 1e6)),
        isSpecified("--probes")
            ? OptionalInt.of(
                OptionConverters.requireInRange(
                    "--probes", probeCount, BloodSimulator.MIN_PROBE_COUNT, 5e6))
            : OptionalInt.empty());
  }

  private void rejectOptions(Stream<String> options, String messageFormat) {
    Optional<String> inapplicableOption = options.filter(this::isSpecified).sorted().findFirst();
    if (inapplicableOption.isPresent()) {
      throw InputException.of(messageFormat, inapplicableOption.get());
    }
  }
}
