package org.cpgscore.cli.commands.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cli.mixins.ColumnMixin;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.data.Weights;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.scoring.CoverageMeasure;
import org.cpgscore.scoring.Scorer;
import org.cpgscore.scoring.ScoringResult;
import org.cpgscore.workflow.score.ScoreJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore score}. */
@Command(
    name = "score",
    description = "Applies cpgscore or published weight files to a methylation matrix.",
    footer =
        "  cpgscore score --weights results/weights.tsv,phenoage.csv --methylation new.csv --out"
            + " scores.tsv")
public final class ScoreCommand extends BaseCommand {
  @Option(
      names = "--weights",
      order = 1,
      required = true,
      split = ",",
      paramLabel = "FILE",
      description = "One or more weight files, or names from 'cpgscore resources'.")
  private List<InputSource> weights;

  @Mixin private MatrixMixin matrix;
  @Mixin private ColumnMixin columns;

  @Mixin
  private final OutputMixin out =
      OutputMixin.forFile("Output table of scores. A coverage table is written next to it.");

  @Option(
      names = "--means",
      order = 30,
      paramLabel = "FILE",
      description = "Probe means for imputing missing values, if the weight file has none.")
  private @Nullable InputSource means;

  @Option(
      names = "--fill",
      order = 31,
      paramLabel = "METHOD",
      description =
          "Imputation of missing values: mean (default); omit, which also drops probes without a"
              + " mean; or zero.")
  private Scorer.Fill fill = Scorer.Options.DEFAULT.fill();

  @Option(
      names = "--min-coverage",
      order = 32,
      paramLabel = "FRACTION",
      description =
          "Minimum fraction of the score's variance (or, without SDs, of its absolute weight) that"
              + " must have observed values (default 0.8).")
  private double minCoverage = Scorer.Options.DEFAULT.minCoverage();

  @Option(
      names = "--transform",
      order = 33,
      paramLabel = "NAME",
      description =
          "none, or horvath for that clock's age transform (default: detected from the weights).")
  private Weights.@Nullable Transform transform;

  @Override
  protected List<String> execute(ExecutionContext context) {
    ScoreJob.Result result =
        runJob(
            new ScoreJob(
                weights,
                columns.toColumnSelection(),
                Optional.ofNullable(transform),
                matrix.getSources(),
                matrix.getScale(),
                Optional.ofNullable(means),
                fill,
                OptionConverters.requireInRange("--min-coverage", minCoverage, 0, 1)),
            out.getPath(),
            context);
    List<String> lines = new ArrayList<>();
    lines.add("Scored " + Messages.formatCount(result.sampleIds().size(), "sample") + ".");
    for (ScoringResult score : result.scores()) {
      int probeCount = score.weights().size();
      lines.add(
          Messages.format(
              "  %s: %,d of %s found, with %.1f%% of the %s%s",
              score.weights().name(),
              probeCount - score.absentProbeCount(),
              Messages.formatCount(probeCount, "probe"),
              100 * score.presentWeightFraction(),
              CoverageMeasure.of(score.weights()).getLabel(),
              describeValues(score)));
    }
    lines.add(
        "Scores are in "
            + out.getPath()
            + ", and their coverage in "
            + ScoreJob.resolveCoveragePath(out.getPath())
            + ".");
    return lines;
  }

  private static String describeValues(ScoringResult score) {
    long missingCount = Arrays.stream(score.scores()).filter(Double::isNaN).count();
    return (score.weights().transform() == Weights.Transform.HORVATH
            ? "; in years, by Horvath's age transform"
            : "")
        + (missingCount > 0 ? "; NA for " + Messages.formatCount(missingCount, "sample") : "");
  }
}
