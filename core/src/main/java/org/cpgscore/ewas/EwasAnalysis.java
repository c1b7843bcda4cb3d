package org.cpgscore.ewas;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;
import org.cpgscore.stats.StudentTails;

/**
 * An epigenome-wide association study: regresses each probe on a design, and tests the last term
 * with a moderated t statistic (Smyth 2004).
 */
public final class EwasAnalysis {
  private static final int VALUES_PER_BLOCK = 1 << 17;
  private static final int TESTS_PER_BLOCK = 4096;

  /** The median of the chi-squared distribution with one degree of freedom. */
  private static final double CHI_SQUARED_MEDIAN = 0.4549364231195724;

  private EwasAnalysis() {}

  /** Returns the statistics of the testable probes, in the row order of {@code matrix}. */
  public static SummaryStatistics runAnalysis(
      MethylationMatrix matrix,
      DesignMatrix design,
      EwasKernel.Estimator estimator,
      ExecutionContext context) {
    ProbeFits fits = fitProbes(matrix, design, estimator, context);
    return computeModeratedStatistics(
        matrix.name(),
        matrix.probeIds(),
        fits,
        VariancePrior.estimatePrior(fits),
        context.executor());
  }

  /** Fits every probe of {@code matrix}, in parallel blocks. */
  public static ProbeFits fitProbes(
      MethylationMatrix matrix,
      DesignMatrix design,
      EwasKernel.Estimator estimator,
      ExecutionContext context) {
    try (RunLog.Step step = context.log().startStep("Fitting probes", matrix.getProbeCount())) {
      return fitProbes(matrix, design, estimator, context.executor(), step);
    }
  }

  /** Runs a least-squares analysis without reporting progress. */
  public static SummaryStatistics runLeastSquares(
      MethylationMatrix matrix, DesignMatrix design, ParallelExecutor executor) {
    try (RunLog.Step silentStep = RunLog.createSilent().startStep("", 0)) {
      ProbeFits fits =
          fitProbes(matrix, design, EwasKernel.Estimator.LEAST_SQUARES, executor, silentStep);
      return computeModeratedStatistics(
          matrix.name(), matrix.probeIds(), fits, VariancePrior.estimatePrior(fits), executor);
    }
  }

  private static ProbeFits fitProbes(
      MethylationMatrix matrix,
      DesignMatrix design,
      EwasKernel.Estimator estimator,
      ParallelExecutor executor,
      RunLog.Step step) {
    int sampleCount = matrix.getSampleCount();
    int probesPerBlock = Math.max(1, VALUES_PER_BLOCK / sampleCount);
    ProbeFits fits = ProbeFits.allocate(matrix.getProbeCount());
    executor.runPass(
        IndexRange.partition(matrix.getProbeCount(), probesPerBlock),
        () -> {
          EwasKernel kernel = new EwasKernel(design, estimator);
          float[] rows = new float[probesPerBlock * sampleCount];
          return range -> {
            for (int i = 0; i < range.getLength(); i++) {
              matrix.readRow(range.from() + i, rows, i * sampleCount);
            }
            return kernel.fitRows(rows, range.getLength());
          };
        },
        (IndexRange range, ProbeFits block) -> {
          fits.copyBlock(range.from(), block);
          step.advance(range.getLength());
        });
    return fits;
  }

  /**
   * Shrinks the residual variances of {@code fits} towards {@code prior}, and tests the probes
   * whose effect is estimable.
   *
   * @param source the name of the statistics in messages
   */
  public static SummaryStatistics computeModeratedStatistics(
      String source,
      List<String> probeIds,
      ProbeFits fits,
      VariancePrior prior,
      ParallelExecutor executor) {
    double pooledDegreesOfFreedom = Arrays.stream(fits.degreesOfFreedom()).asDoubleStream().sum();
    double[] standardErrors = new double[fits.getProbeCount()];
    Arrays.setAll(standardErrors, i -> prior.computeStandardError(fits, i));
    int[] testedIndices =
        Indices.filter(
            fits.getProbeCount(), i -> Double.isFinite(fits.effect()[i] / standardErrors[i]));
    SummaryStatistics statistics =
        new SummaryStatistics(
            source,
            Indices.gather(probeIds, testedIndices),
            Indices.gather(fits.effect(), testedIndices),
            Indices.gather(standardErrors, testedIndices),
            new double[testedIndices.length],
            new double[testedIndices.length],
            Arrays.stream(testedIndices).mapToDouble(i -> fits.sampleCounts()[i]).toArray(),
            Optional.empty(),
            Map.of());
    executor.forEachBlock(
        testedIndices.length,
        TESTS_PER_BLOCK,
        () ->
            (from, to) -> {
              for (int i = from; i < to; i++) {
                double degreesOfFreedom =
                    Math.min(
                        pooledDegreesOfFreedom,
                        fits.degreesOfFreedom()[testedIndices[i]] + prior.degreesOfFreedom());
                statistics.z()[i] = statistics.effect()[i] / statistics.se()[i];
                statistics.logP()[i] =
                    StudentTails.computeLogP(statistics.z()[i], degreesOfFreedom);
              }
            });
    return statistics;
  }

  /**
   * Returns the genomic inflation factor: the chi-squared statistic of the median p-value, divided
   * by its value under the null hypothesis.
   */
  public static double computeInflationFactor(SummaryStatistics statistics) {
    return Math.pow(NormalTails.computeZ(Statistics.median(statistics.logP())), 2)
        / CHI_SQUARED_MEDIAN;
  }
}
