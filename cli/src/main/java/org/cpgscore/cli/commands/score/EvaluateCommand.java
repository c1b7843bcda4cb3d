package org.cpgscore.cli.commands.score;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.RunSummary;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.io.InputSource;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.score.EvaluateJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore evaluate}. */
@Command(
    name = "evaluate",
    description = "Evaluates existing scores against a trait, overall and by ancestry group.",
    footer = {
      "  cpgscore evaluate --scores scores.tsv --pheno pheno.csv --trait smoking \\",
      "      --covariates age,sex --group ancestry --out evaluation"
    })
public final class EvaluateCommand extends BaseCommand {
  @Option(
      names = "--scores",
      order = 1,
      required = true,
      split = ",",
      paramLabel = "FILE",
      description =
          "Table with one row per sample and one column per score. Several files are joined by"
              + " sample ID.")
  private List<InputSource> scores;

  @Mixin private final OutputMixin out = OutputMixin.forDirectory("the results", "evaluation");
  @Mixin private PhenotypeMixin phenotypes;

  @Option(
      names = "--only",
      order = 40,
      split = ",",
      paramLabel = "COLUMN",
      description = "Scores to evaluate, the primary one first (default: every numeric column).")
  private List<String> scoreNames = new ArrayList<>();

  @Override
  protected List<String> execute(ExecutionContext context) {
    ScoreResults scoreResults =
        runJob(
            new EvaluateJob(scores, scoreNames, phenotypes.toOptions(), seed),
            out.getPath(),
            context);
    List<String> lines = new ArrayList<>(RunSummary.formatMetricsTable(scoreResults));
    for (ThresholdCurve curve : scoreResults.curves()) {
      for (ThresholdCurve.Line line : curve.lines()) {
        if (line.subset().kind() == SampleSubset.Kind.POOLED && line.findBestIndices().length > 0) {
          lines.add(
              Messages.format(
                  "The best threshold of %s, %s, has an in-sample R2 of %.4f, which is optimistic.",
                  curve.method(),
                  curve.formatBestThresholds(line),
                  line.r2()[line.findBestIndices()[0]]));
        }
      }
    }
    lines.add(RunSummary.formatOutputLocation(out.getPath()));
    return lines;
  }
}
