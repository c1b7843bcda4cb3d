package org.cpgscore.cli.commands.score;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.cli.support.RunSummary;
import org.cpgscore.elasticnet.ElasticNet;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.score.TrainJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore train}. */
@Command(
    name = "train",
    description = "Trains a lasso or an elastic net, linear or logistic, on individual-level data.",
    footer = {
      "  cpgscore train --methylation betas.rds --pheno pheno.csv --trait smoking \\",
      "      --covariates age,sex --alpha 0.5 --out model"
    })
public final class TrainCommand extends BaseCommand {
  @Mixin private MatrixMixin matrix;
  @Mixin private PhenotypeMixin phenotypes;
  @Mixin private final OutputMixin out = OutputMixin.forDirectory("the results", "results");

  @Option(
      names = "--alpha",
      order = 60,
      paramLabel = "A",
      description =
          "Mixing parameter, as in glmnet: 1 (default) for the lasso, less for an elastic net.")
  private double alpha = ElasticNet.Options.DEFAULT.alpha();

  @Option(
      names = "--lambda",
      order = 61,
      paramLabel = "L",
      description = "Fixed penalty, on glmnet's scale (default: selected by cross-validation).")
  private @Nullable Double lambda;

  @Option(
      names = "--folds",
      order = 62,
      paramLabel = "K",
      description = "Number of cross-validation folds (default 10).")
  private int foldCount = ElasticNet.Options.DEFAULT.folds();

  @Option(
      names = "--one-se",
      order = 63,
      description =
          "Select the largest penalty within one standard error of the minimum, as lambda.1se.")
  private boolean oneSe;

  @Override
  protected List<String> execute(ExecutionContext context) {
    if (oneSe && lambda != null) {
      throw InputException.of(
          "%s selects the penalty, which %s fixes. Specify only one of them.",
          Parameter.ONE_SE, Parameter.LAMBDA);
    }
    ElasticNet.Options options =
        new ElasticNet.Options(
            OptionConverters.requireInRange("--alpha", alpha, 0.01, 1),
            OptionConverters.requireInRangeIfPresent("--lambda", lambda, 1e-12, 1e12),
            OptionConverters.requireInRange("--folds", foldCount, 3, 20),
            oneSe);
    TrainJob.Result result =
        runJob(
            new TrainJob(matrix.toOptions(), phenotypes.toOptions(), options, seed),
            out.getPath(),
            context);
    List<String> lines = new ArrayList<>(RunSummary.formatMetricsTable(result.scoreResults()));
    lines.add(RunSummary.formatOutputLocation(out.getPath()));
    return lines;
  }
}
