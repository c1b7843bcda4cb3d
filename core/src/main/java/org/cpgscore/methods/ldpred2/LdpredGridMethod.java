package org.cpgscore.methods.ldpred2;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Statistics;

/**
 * LDpred2-grid: one chain for each fixed pair of p and h², dense and sparse. The untuned candidate
 * is the mean of the models.
 */
public final class LdpredGridMethod implements ScoringMethod {

  private static final MethodDescriptor DESCRIPTOR =
      LdpredProblem.createDescriptor(
          MethodName.LDPRED2_GRID, 5, Parameter.BURN_IN, Parameter.SWEEPS);

  private static final int DEFAULT_BURN_IN = 50;
  private static final int DEFAULT_SWEEP_COUNT = 100;
  private static final int P_COUNT = 21;
  private static final double MIN_P = 1e-5;
  private static final double[] H2_MULTIPLIERS = {0.3, 0.7, 1, 1.4};

  private record GridPoint(double p, double h2, boolean sparse) {
    String formatLabel() {
      return Messages.format("p = %.2g, h2 = %.3g%s", p, h2, sparse ? ", sparse" : "");
    }
  }

  private record FittedModel(String label, float[] weights) {}

  private final LdpredOptions options;

  public LdpredGridMethod(LdpredOptions options) {
    this.options = options;
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    LdpredProblem problem = LdpredProblem.prepareProblem(inputs, options, context);
    List<GridPoint> grid = createGrid(problem.setup().startingH2());
    List<FittedModel> models = new ArrayList<>();
    try (RunLog.Step step = context.log().startStep("Method ldpred2-grid", grid.size())) {
      for (IndexRange batch : IndexRange.partition(grid.size(), SpikeSlabPrior.LANE_COUNT)) {
        long seed = RandomStreams.deriveSeed(inputs.seed(), "ldpred2-grid", batch.from());
        ChainSampler sampler =
            new ChainSampler(problem, new ChainSampler.Options(1, false), seed, context.executor());
        models.addAll(sampleModels(sampler, grid.subList(batch.from(), batch.to()), problem));
        step.advance(batch.getLength());
      }
    }
    int modelCount = models.size();
    if (modelCount == 0) {
      throw new MethodNotApplicableException(
          "every model diverged, because the EWAS is inconsistent with the probe correlations;"
              + " ldpred2-auto is more robust to this");
    }
    if (modelCount < grid.size()) {
      context
          .log()
          .addNote(
              "ldpred2-grid: excluded %d of %d models, which diverged.",
              grid.size() - modelCount, grid.size());
    }
    float[] meanWeights = new float[problem.r().length];
    models.forEach(model -> VectorKernels.addScaled(1f / modelCount, model.weights, meanWeights));
    models.add(
        new FittedModel("the mean of " + Messages.formatCount(modelCount, "model"), meanWeights));
    List<CandidateModel> candidates =
        CandidateModel.fromDenseWeights(
            models.stream().map(FittedModel::label).toList(),
            models.stream().map(FittedModel::weights).toList(),
            inputs.study().target(),
            context.executor());
    return new MethodResult(
        DESCRIPTOR,
        candidates.subList(0, modelCount),
        candidates.getLast(),
        LdpredProblem.describeBlocks(inputs)
            .withSentence(
                "Its grid model gave %s.", Messages.formatCount(modelCount, "candidate score")),
        new LdpredDiagnostics(problem.setup(), Optional.empty()));
  }

  private static List<GridPoint> createGrid(double initialH2) {
    List<GridPoint> grid = new ArrayList<>();
    for (boolean sparse : new boolean[] {false, true}) {
      for (double multiplier : H2_MULTIPLIERS) {
        for (int i = 0; i < P_COUNT; i++) {
          grid.add(
              new GridPoint(
                  Statistics.interpolateGeometric(MIN_P, 1, i, P_COUNT),
                  multiplier * initialH2,
                  sparse));
        }
      }
    }
    return grid;
  }

  /**
   * Runs one lane of {@code sampler} for each of {@code points}, and returns those that did not
   * diverge.
   */
  private List<FittedModel> sampleModels(
      ChainSampler sampler, List<GridPoint> points, LdpredProblem problem) {
    for (int lane = 0; lane < points.size(); lane++) {
      GridPoint point = points.get(lane);
      sampler
          .getPrior()
          .setLane(
              lane,
              point.p,
              new SpikeSlabPrior.Slab(-1, point.h2 / (problem.probeCount() * point.p)));
      sampler.getPrior().sparsityThresholds[lane] = point.sparse ? (float) point.p : 0;
    }
    int burnIn = options.burnIn().orElse(DEFAULT_BURN_IN);
    int totalSweeps = burnIn + options.sweeps().orElse(DEFAULT_SWEEP_COUNT);
    for (int sweep = 0; sweep < totalSweeps && !sampler.haveAllDiverged(points.size()); sweep++) {
      sampler.runSweep(sweep >= burnIn);
    }
    List<FittedModel> models = new ArrayList<>();
    for (int lane = 0; lane < points.size(); lane++) {
      if (!sampler.hasDiverged(lane)) {
        double[] estimates = new double[problem.r().length];
        VectorKernels.addScaled(1, sampler.getPosteriorMeans(lane), estimates);
        models.add(
            new FittedModel(points.get(lane).formatLabel(), problem.convertToWeights(estimates)));
      }
    }
    return models;
  }
}
