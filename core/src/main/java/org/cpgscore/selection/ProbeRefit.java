package org.cpgscore.selection;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.CholeskyDecomposition;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.stats.Indices;

/**
 * Fits the stack jointly with a ridge regression on the leading probes. The EWAS supplies the prior
 * weights, and the target's trait corrects them where the two cohorts differ.
 */
final class ProbeRefit {

  /** The number of probes selected by weight, and again by significance. */
  private static final int LEADING_PROBE_COUNT = 60;

  /** Below this penalty, the weights overfit the target's samples. */
  private static final double MIN_RIDGE = 700;

  /** Above this penalty, differences between cohorts exceed the EWAS's sampling error. */
  private static final double MAX_RIDGE = 2000;

  private final TrainingSet trainingSet;
  private final int probeOffset;
  private final CholeskyDecomposition ridgeSystem;
  private final Map<Integer, double[]> residualCorrelationCache = new ConcurrentHashMap<>();

  /**
   * Factorises the ridge system of one training set.
   *
   * @param probeOffset the index of the first of the set's {@code probeCount} columns that are
   *     probes
   */
  ProbeRefit(TrainingSet trainingSet, int probeOffset, int probeCount, double ridge) {
    this.trainingSet = trainingSet;
    this.probeOffset = probeOffset;
    double[][] gram = new double[probeCount][probeCount];
    for (int j = 0; j < probeCount; j++) {
      double[] correlations = trainingSet.getColumnCorrelations(probeOffset + j);
      for (int k = 0; k <= j; k++) {
        gram[j][k] =
            correlations[probeOffset + k]
                * trainingSet.getResidualNorm(probeOffset + j)
                * trainingSet.getResidualNorm(probeOffset + k);
      }
      gram[j][j] += ridge;
    }
    ridgeSystem = CholeskyDecomposition.decompose(gram).orElseThrow();
  }

  /** Returns the penalty on the corrections, which grows with the sample size of the EWAS. */
  static double computeRidge(AlignedStudy study) {
    return Math.clamp(2 * study.getPrimaryEwas().getMedianSampleSize(), MIN_RIDGE, MAX_RIDGE);
  }

  /** Selects the probes to refit, without the trait, and returns each as a single-probe model. */
  static List<CandidateModel> selectProbes(AlignedStudy study, CandidateModel untuned) {
    Cohort target = study.target();
    AlignedEwas ewas = study.getPrimaryEwas();
    double[] weights = untuned.toDenseWeights(study.getProbeCount());
    Arrays.setAll(weights, probe -> weights[probe] * target.sd()[probe]);
    return IntStream.concat(
            findLeadingIndices(weights),
            findLeadingIndices(ewas.stats().z()).map(i -> ewas.probeIndices()[i]))
        .distinct()
        .mapToObj(probe -> createProbeModel(probe, target))
        .toList();
  }

  private static IntStream findLeadingIndices(double[] values) {
    return Arrays.stream(
            Indices.argsort(Arrays.stream(values).map(value -> -Math.abs(value)).toArray()))
        .limit(LEADING_PROBE_COUNT);
  }

  private static CandidateModel createProbeModel(int probe, Cohort target) {
    float[] row = new float[target.getSampleCount()];
    target.readCentred(probe, row, 0);
    double[] values = new double[row.length];
    VectorKernels.addScaled(1, row, values);
    return new CandidateModel(
        target.matrix().probeIds().get(probe),
        (sum, multiplier) -> sum[probe] += multiplier,
        values);
  }

  /**
   * Returns a coefficient for every column. The probes are eliminated from the problem first, which
   * leaves non-negative least squares on the first {@code candidateCount} columns.
   *
   * @param correlations the partial correlation of each column with the trait
   */
  double[] fitCoefficients(double[] correlations, int candidateCount) {
    double[] stackCoefficients =
        SelectionRule.fitStack(
            trainingSet,
            k ->
                residualCorrelationCache.computeIfAbsent(
                    k,
                    _ -> residualiseOnProbes(trainingSet.getColumnCorrelations(k), candidateCount)),
            residualiseOnProbes(correlations, candidateCount));
    double[] coefficients = Arrays.copyOf(stackCoefficients, correlations.length);
    double[] residualCorrelations = correlations.clone();
    for (int k = 0; k < candidateCount; k++) {
      if (stackCoefficients[k] != 0) {
        VectorKernels.addScaled(
            -stackCoefficients[k] * trainingSet.getResidualNorm(k),
            trainingSet.getColumnCorrelations(k),
            residualCorrelations);
      }
    }
    double[] corrections = regressOnProbes(residualCorrelations);
    System.arraycopy(corrections, 0, coefficients, probeOffset, corrections.length);
    return coefficients;
  }

  /** Returns the candidates' correlations with a variable's residual from the ridge regression. */
  private double[] residualiseOnProbes(double[] correlations, int candidateCount) {
    double[] probeCoefficients = regressOnProbes(correlations);
    double[] residualCorrelations = Arrays.copyOf(correlations, candidateCount);
    for (int j = 0; j < probeCoefficients.length; j++) {
      VectorKernels.addScaled(
          -probeCoefficients[j] * trainingSet.getResidualNorm(probeOffset + j),
          trainingSet.getColumnCorrelations(probeOffset + j),
          residualCorrelations);
    }
    return residualCorrelations;
  }

  /**
   * Returns the ridge coefficients of a variable, from its {@code correlations} with all columns.
   */
  private double[] regressOnProbes(double[] correlations) {
    double[] rightHandSide = new double[correlations.length - probeOffset];
    Arrays.setAll(
        rightHandSide,
        j -> correlations[probeOffset + j] * trainingSet.getResidualNorm(probeOffset + j));
    return ridgeSystem.solve(rightHandSide);
  }
}
