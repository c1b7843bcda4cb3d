package org.cpgscore.elasticnet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The solutions of one objective for descending λ. Each is computed on a small working set, and
 * then checked against the Karush-Kuhn-Tucker (KKT) conditions of every probe. One matrix product
 * checks all paths and selects their next working sets.
 */
public final class RegularizationPath {

  /**
   * A step adds at most this many probes, or doubles the working set if that is more. One latent
   * factor can make thousands of probes violate the KKT conditions, although a few of them suffice
   * to absorb it.
   */
  private static final int MIN_ADDITION_LIMIT = 800;

  private final PenalizedObjective objective;
  private final double[] lambdas;
  private final int maxProbeCount;
  private final List<SparseCoefficients> solutions = new ArrayList<>();
  private int[] workingSet;
  private double[] beta;
  private double[] scaledResiduals = {};

  /**
   * Creates an unsolved path.
   *
   * @param lambdas the penalties, in descending order
   * @param initialSolution the starting point of the descent
   * @param maxProbeCount the path ends after the first solution with more nonzero probes
   */
  public RegularizationPath(
      PenalizedObjective objective,
      double[] lambdas,
      SparseCoefficients initialSolution,
      int maxProbeCount) {
    this.objective = objective;
    this.lambdas = lambdas;
    this.maxProbeCount = maxProbeCount;
    workingSet = initialSolution.probeIndices();
    beta = initialSolution.values().clone();
  }

  /** Returns the solutions accepted so far, one for each λ from the first. */
  public List<SparseCoefficients> getSolutions() {
    return solutions;
  }

  boolean isComplete() {
    return solutions.size() == lambdas.length
        || (!solutions.isEmpty() && solutions.getLast().getProbeCount() > maxProbeCount);
  }

  /**
   * Solves {@code paths} until all are complete or {@code stopCondition} returns true. Progress is
   * logged under {@code stepName}.
   */
  public static void solvePaths(
      List<RegularizationPath> paths,
      Cohort cohort,
      BooleanSupplier stopCondition,
      String stepName,
      ExecutionContext context) {
    ParallelExecutor executor = context.executor();
    int probeCount = cohort.getProbeCount();
    FloatMatrix gradients = FloatMatrix.zeros(paths.size(), probeCount);
    Queue<RowBufferPool> rowPools = new ConcurrentLinkedQueue<>();
    Stream.generate(() -> new RowBufferPool(cohort.getSampleCount()))
        .limit(executor.getThreadCount())
        .forEach(rowPools::add);
    paths.forEach(path -> path.solveWorkingSet(path.lambdas[0], rowPools.element()));
    try (RunLog.Step step =
        context.log().startStep(stepName, paths.stream().mapToLong(p -> p.lambdas.length).sum())) {
      for (List<RegularizationPath> unfinished = paths;
          !unfinished.isEmpty() && !stopCondition.getAsBoolean();
          unfinished = unfinished.stream().filter(p -> !p.isComplete()).toList()) {
        List<RegularizationPath> activePaths = unfinished;
        CohortProjection.projectOntoProbes(
            activePaths.stream().map(path -> path.scaledResiduals).toArray(double[][]::new),
            cohort,
            gradients.sliceRows(0, activePaths.size()),
            executor);
        executor.forEachBlock(
            activePaths.size(),
            1,
            () -> {
              float[] gradient = new float[probeCount];
              return (p, _) -> {
                gradients.readRow(p, 0, probeCount, gradient, 0);
                RowBufferPool rowPool = rowPools.remove();
                step.advance(activePaths.get(p).checkAndAdvance(gradient, rowPool));
                rowPools.add(rowPool);
              };
            });
      }
    }
  }

  /**
   * Accepts the pending solution if it satisfies the KKT conditions, and solves the next working
   * set. Returns the number of solutions accepted.
   */
  private int checkAndAdvance(float[] gradient, RowBufferPool rowPool) {
    // Overwrite each gradient with the λ below which that probe would enter the working set.
    float maxOutsideGradient = 0;
    BitSet inWorkingSet = new BitSet(gradient.length);
    Arrays.stream(workingSet).forEach(inWorkingSet::set);
    for (int probeIndex = 0; probeIndex < gradient.length; probeIndex++) {
      gradient[probeIndex] =
          (float) Math.abs(gradient[probeIndex] + objective.getLinearTerm(probeIndex));
      maxOutsideGradient =
          gradient[probeIndex] > maxOutsideGradient && !inWorkingSet.get(probeIndex)
              ? gradient[probeIndex]
              : maxOutsideGradient;
    }
    int previousCount = solutions.size();
    double lambda = lambdas[previousCount];
    if (maxOutsideGradient <= lambda * (1 + objective.getKktTolerance())) {
      SparseCoefficients solution = SparseCoefficients.selectNonzero(workingSet, beta);
      // The empty solution is optimal for every λ down to that at which the first probe enters.
      do {
        solutions.add(solution);
        objective.accept(solution);
      } while (workingSet.length == 0
          && !isComplete()
          && maxOutsideGradient <= lambdas[solutions.size()]);
      if (isComplete()) {
        return solutions.size() - previousCount;
      }
      lambda = lambdas[solutions.size() - 1];
      workingSet = solution.probeIndices();
      beta = solution.values();
    }
    double nextLambda = lambdas[solutions.size()];
    // The sequential strong rule (Tibshirani et al. 2012), with a margin when λ is unchanged.
    expandWorkingSet(gradient, Math.min(2 * nextLambda - lambda, 0.95 * nextLambda));
    solveWorkingSet(nextLambda, rowPool);
    return solutions.size() - previousCount;
  }

  private void solveWorkingSet(double lambda, RowBufferPool rowPool) {
    scaledResiduals = objective.minimise(workingSet, beta, lambda, rowPool);
  }

  private void expandWorkingSet(float[] entryLambdas, double minEntryLambda) {
    Arrays.stream(workingSet)
        .forEach(probeIndex -> entryLambdas[probeIndex] = Float.NEGATIVE_INFINITY);
    int[] addedProbes =
        Indices.findLargest(
            entryLambdas, (float) minEntryLambda, Math.max(MIN_ADDITION_LIMIT, workingSet.length));
    workingSet = IntStream.concat(Arrays.stream(workingSet), Arrays.stream(addedProbes)).toArray();
    beta = Arrays.copyOf(beta, workingSet.length);
  }
}
