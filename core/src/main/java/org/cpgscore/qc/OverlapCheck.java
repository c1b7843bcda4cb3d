package org.cpgscore.qc;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.CholeskyDecomposition;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.regression.MedianAbsoluteValue;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Detects sample overlap between the EWAS and the target from their correlated sampling error.
 *
 * <p>If a fraction s of the target's n samples are among the EWAS's N, then at null probes the
 * regression of the target's z on the EWAS's z has slope s √(n / N). Such a slope has two other
 * causes. Cell composition and batch act through the leading principal components, which are
 * regressed out of both sides. Many small true effects inflate the EWAS's z by a factor λ and mimic
 * s = 1 − 1/λ, so only a significantly larger s is reported. A small s is within the error of that
 * allowance, and is reported if {@link MembershipModel} finds the members.
 */
public final class OverlapCheck {
  /** A member's score is shifted by about √(probes / N) SDs, so the probe count grows with N. */
  private static final int PROBES_PER_EWAS_SAMPLE = 40;

  private static final int MIN_PROBE_LIMIT = 30_000;

  /** Bounds the probe count times the number of components and covariates. */
  private static final int MAX_LOADING_COUNT = 4_000_000;

  private static final int PCA_PROBE_COUNT = 4000;
  private static final int NOISE_PROBE_COUNT = 500;
  private static final int MIN_PROBE_COUNT = 200;
  private static final int MIN_SAMPLE_COUNT = 30;

  private static final int MAX_COMPONENT_COUNT = 20;
  private static final int PCA_PASS_COUNT = 3;
  private static final int BLOCK_SIZE = 128;
  private static final int ROBUST_ITERATIONS = 4;
  private static final double OUTLIER_SDS = 3;
  private static final double MAX_NULL_Z = 1.96;

  private static final double MIN_UNIQUE_VARIANCE = 0.02;
  private static final double RIDGE = 1e-3;

  /**
   * Components too weak to estimate gave about this agreement between independent real cohorts, and
   * more where the leading components leave little of the trait's SD.
   */
  private static final double MIN_ALLOWANCE = 0.25;

  /** Above this mean chi-squared statistic, the trait is associated with the components. */
  private static final double MAX_NULL_CHI_SQUARED = 2.5;

  /**
   * Below this SD of a score, in units of a member's shift, members can be told from the others.
   */
  private static final double MAX_SEPARATING_SD = 0.5;

  /** Allows for a trait with less measurement error or more variance than in the EWAS. */
  private static final double ALLOWANCE_MARGIN = 0.1;

  /**
   * The EWAS's z after regression on the loadings, scaled so that its noise has variance 1.
   *
   * @param loadingErrorVariance the variance added by the sampling error of the target's loadings
   * @param adjustmentDegree the result of {@link #estimateAdjustmentDegree}
   * @param componentChiSquared the mean squared z of the components, as the EWAS implies them
   */
  private record Residuals(
      double[] z,
      double loadingErrorVariance,
      double adjustmentDegree,
      double componentChiSquared) {}

  private final Cohort cohort;
  private final double[] trait;
  private final Families families;
  private final ExecutionContext context;

  /** Spans the intercept and the covariates. */
  private final OrthonormalBasis covariateBasis;

  /** Spans the intercept, the covariates and the leading principal components. */
  private final OrthonormalBasis nuisanceBasis;

  /**
   * Each probe's loading over the root of its unique variance; a row per non-constant basis vector.
   */
  private final double[][] loadings;

  /** The fraction of each probe's variance that is orthogonal to the basis. */
  private final double[] uniqueVariances;

  private OverlapCheck(
      Cohort cohort, Outcome outcome, Families families, ExecutionContext context) {
    this.cohort = cohort;
    this.families = families;
    this.context = context;
    trait = Statistics.standardise(outcome.getWorkingResponse());
    int probeCount = cohort.getProbeCount();
    int componentCount =
        Math.min(MAX_COMPONENT_COUNT, Math.min(families.members().size() / 10, probeCount / 20));
    PrincipalComponents components =
        PrincipalComponents.computeComponents(
            cohort.selectProbes(Subsampler.selectEvenlySpaced(probeCount, PCA_PROBE_COUNT)),
            new PrincipalComponents.Options(Math.max(1, componentCount), true, PCA_PASS_COUNT),
            context);
    List<double[]> nuisanceColumns = outcome.createNuisanceColumns();
    covariateBasis = OrthonormalBasis.orthonormaliseColumns(nuisanceColumns);
    nuisanceBasis =
        OrthonormalBasis.orthonormaliseColumns(
            Stream.concat(nuisanceColumns.stream(), Stream.of(components.vectors())).toList());
    loadings = new double[nuisanceBasis.getRank() - 1][probeCount];
    uniqueVariances = new double[probeCount];
    FloatMatrix basis =
        FloatMatrix.copyOf(
                nuisanceBasis.getVectors().stream().skip(1).toArray(double[][]::new), trait.length)
            .transpose()
            .toRowMajor();
    context
        .executor()
        .forEachBlock(
            probeCount,
            BLOCK_SIZE,
            () -> {
              float[] buffer = new float[BLOCK_SIZE * trait.length];
              return (from, to) ->
                  computeLoadings(cohort.readStandardisedBlock(from, to, buffer), basis, from);
            });
  }

  /** Runs the check on a target of unrelated samples. */
  public static OverlapResult checkOverlap(
      AlignedStudy study, Outcome outcome, ExecutionContext context) {
    return checkOverlap(
        study, outcome, Families.createSingletons(study.target().matrix().sampleIds()), context);
  }

  /**
   * Runs the check on evenly spaced probes.
   *
   * @param families the families of all samples of the target
   */
  public static OverlapResult checkOverlap(
      AlignedStudy study, Outcome outcome, Families families, ExecutionContext context) {
    AlignedEwas ewas = study.getPrimaryEwas();
    if (ewas.topHitsOnly()) {
      return OverlapResult.notChecked(
          "the EWAS lists only top hits, and the check requires null probes");
    }

    if (ewas.sampleSizeEstimated()) {
      return OverlapResult.notChecked("the EWAS states no sample size; set " + Parameter.N);
    }
    double ewasSampleSize = ewas.getMedianSampleSize();
    int nuisanceCount = outcome.createNuisanceColumns().size();
    double maxProbeCount =
        Math.min(
            Math.max(MIN_PROBE_LIMIT, PROBES_PER_EWAS_SAMPLE * ewasSampleSize),
            (double) MAX_LOADING_COUNT / (MAX_COMPONENT_COUNT + nuisanceCount));
    int[] rows = Subsampler.selectEvenlySpaced(ewas.probeIndices().length, (int) maxProbeCount);
    Cohort cohort = study.target().selectProbes(Indices.gather(ewas.probeIndices(), rows));
    if (outcome.getSampleCount() < cohort.getSampleCount()) {
      cohort =
          Cohort.computeMoments(
              cohort.matrix().selectSamples(outcome.getSampleIndices()),
              cohort.scale(),
              context.executor());
    }
    int[] variableProbes = Indices.filter(rows.length, cohort::hasVariance);
    int minSampleCount = MIN_SAMPLE_COUNT + nuisanceCount;
    if (variableProbes.length < MIN_PROBE_COUNT || outcome.getSampleCount() < minSampleCount) {
      return OverlapResult.notChecked(
          Messages.format(
              "too few non-constant probes (%,d; minimum %,d) or samples (%,d; minimum %,d)",
              variableProbes.length, MIN_PROBE_COUNT, outcome.getSampleCount(), minSampleCount));
    }
    return new OverlapCheck(
            cohort.selectProbes(variableProbes),
            outcome,
            families.selectSamples(outcome.getSampleIndices()),
            context.withSilentLog())
        .estimateOverlap(
            Indices.gather(ewas.stats().z(), Indices.gather(rows, variableProbes)), ewasSampleSize);
  }

  private void computeLoadings(FloatMatrix block, FloatMatrix basis, int firstProbe) {
    FloatMatrix products = FloatMatrix.zeros(block.getRowCount(), loadings.length);
    MatrixMultiplier.multiply(block, basis, products);
    for (int row = 0; row < block.getRowCount(); row++) {
      double[] coordinates = products.copyRow(row);
      VectorKernels.scale(coordinates, 1 / Math.sqrt(trait.length - 1));
      double uniqueVariance =
          Math.max(MIN_UNIQUE_VARIANCE, 1 - VectorKernels.dot(coordinates, coordinates));
      uniqueVariances[firstProbe + row] = uniqueVariance;
      for (int k = 0; k < loadings.length; k++) {
        loadings[k][firstProbe + row] = coordinates[k] / Math.sqrt(uniqueVariance);
      }
    }
  }

  private OverlapResult estimateOverlap(double[] ewasZ, double ewasSampleSize) {
    Residuals residuals = regressOutLoadings(ewasZ);
    double[] z = residuals.z;
    int[] nullProbes = Indices.filter(z.length, probe -> Math.abs(z[probe]) < MAX_NULL_Z);
    double[] y = nuisanceBasis.computeResidual(trait);
    if (nullProbes.length < MIN_PROBE_COUNT / 2) {
      return OverlapResult.notChecked(
          Messages.format(
              "too few null probes (%,d; minimum %,d)", nullProbes.length, MIN_PROBE_COUNT / 2));
    }
    if (Statistics.sd(y) < 1e-6) {
      return OverlapResult.notChecked("the covariates explain all the variance of the trait");
    }
    // Summing over probes first gives one test across samples, valid for any probe correlations.
    double[] score = nuisanceBasis.computeResidual(computeScore(nullProbes, z));
    double[] weights = Indices.gather(z, nullProbes);
    // In these units a member's expected score is its standardised trait. The trait may be coded
    // with the opposite sign to the EWAS's.
    VectorKernels.scale(
        score,
        Math.copySign(Math.sqrt(ewasSampleSize), VectorKernels.dot(score, y))
            / VectorKernels.dot(weights, weights));
    double r = Statistics.correlation(score, y);
    double nullSe = Statistics.sd(score) / Math.sqrt(trait.length);
    double agreement = nullSe * r * Math.sqrt(trait.length - nuisanceBasis.getRank());
    double residualSe = nullSe * Math.sqrt(1 - r * r);
    // The fit of the components understates the unique variances, by which z was divided.
    double uniqueVarianceBias = (trait.length - nuisanceBasis.getRank()) / (trait.length - 1.0);
    double inflation =
        Math.pow(estimateRobustSd(z), 2)
            * z.length
            / (z.length - loadings.length)
            * Math.pow(uniqueVarianceBias, 1 - residuals.adjustmentDegree);
    // If the leading components explain much of the trait, the weaker ones may explain part too.
    double errorVariance = residuals.loadingErrorVariance * Math.pow(Statistics.sd(y), 2);
    double ewasVarianceFraction =
        Math.max(1 / Math.max(1, inflation), 1 - errorVariance / inflation);
    double signalAgreement = ewasVarianceFraction - 1 / inflation;
    // Genomic control hides true effects from the inflation factor. If members would stand out,
    // agreement without them is therefore weak evidence.
    boolean requiresMinAllowance =
        Math.max(residuals.componentChiSquared, computeComponentChiSquared(y))
                > MAX_NULL_CHI_SQUARED
            || residualSe * Math.sqrt(trait.length) < MAX_SEPARATING_SD;
    double residualSdRatio =
        Statistics.sd(y) / Statistics.sd(covariateBasis.computeResidual(trait));
    double minAllowance = requiresMinAllowance ? MIN_ALLOWANCE / Math.pow(residualSdRatio, 1.5) : 0;
    MembershipModel membership = fitMembership(score, y, 1 / Math.max(1, inflation));
    double meanFamilySize = (double) trait.length / families.members().size();
    // True effects that are confined to a subgroup also give a mixture, but no excess agreement.
    boolean hasExcess =
        agreement
            > Math.max(Math.max(0, minAllowance - MIN_ALLOWANCE) + residualSe, signalAgreement)
                + residualSe;
    return new OverlapResult(
        nullProbes.length,
        agreement,
        residualSe * computeSandwichFactor(score, y),
        Math.max(minAllowance, signalAgreement + ALLOWANCE_MARGIN),
        Math.max(0, 1 - residuals.loadingErrorVariance / inflation)
            * Math.pow(Statistics.sd(y), 1 - residuals.adjustmentDegree),
        hasExcess ? membership.estimateMemberFraction(meanFamilySize) : 0,
        membership.computeZScores(),
        "");
  }

  /** Returns the F statistic of the components in the target, given the covariates. */
  private double computeComponentChiSquared(double[] residualTrait) {
    double[] adjustedTrait = covariateBasis.computeResidual(trait);
    double residualSquares = VectorKernels.dot(residualTrait, residualTrait);
    return (VectorKernels.dot(adjustedTrait, adjustedTrait) / residualSquares - 1)
        * (trait.length - nuisanceBasis.getRank())
        / Math.max(1, nuisanceBasis.getRank() - covariateBasis.getRank());
  }

  private MembershipModel fitMembership(
      double[] score, double[] residualTrait, double expectedShift) {
    double[] adjustedTrait = Statistics.standardise(covariateBasis.computeResidual(trait));
    double[] residuals =
        OrthonormalBasis.orthonormaliseColumns(List.of(adjustedTrait, residualTrait))
            .computeResidual(score);
    // A sample with k times the typical noise has k times the score's SD and k² times the shift.
    double[] noiseSds = estimateRelativeNoiseSds();
    Arrays.setAll(residuals, i -> residuals[i] / noiseSds[i]);
    Arrays.setAll(adjustedTrait, i -> adjustedTrait[i] * noiseSds[i]);
    return new MembershipModel(residuals, adjustedTrait, expectedShift);
  }

  /** Returns each sample's residual SD across probes, scaled to a mean square of 1. */
  private double[] estimateRelativeNoiseSds() {
    double[] squares = new double[trait.length];
    float[] row = new float[trait.length];
    for (int probe : Subsampler.selectEvenlySpaced(cohort.getProbeCount(), NOISE_PROBE_COUNT)) {
      cohort.readStandardised(probe, row, 0);
      double[] values = new double[row.length];
      VectorKernels.addScaled(1 / Math.sqrt(uniqueVariances[probe]), row, values);
      double[] residuals = nuisanceBasis.computeResidual(values);
      Arrays.setAll(squares, i -> squares[i] + residuals[i] * residuals[i]);
    }
    double mean = Statistics.mean(squares);
    return Arrays.stream(squares)
        .map(square -> Math.sqrt(Math.max(MIN_UNIQUE_VARIANCE, square / mean)))
        .toArray();
  }

  /**
   * Returns the factor, at least 1, by which the standard error of a correlation increases when
   * samples are related, or the same few are extreme in both {@code x} and {@code y}.
   */
  private double computeSandwichFactor(double[] x, double[] y) {
    double[] products = Statistics.standardise(x);
    double[] standardisedY = Statistics.standardise(y);
    Arrays.setAll(products, i -> products[i] * standardisedY[i]);
    double mean = Statistics.mean(products);
    double sumOfSquares =
        families.members().stream()
            .mapToDouble(family -> Arrays.stream(family).mapToDouble(i -> products[i] - mean).sum())
            .map(sum -> sum * sum)
            .sum();
    return Math.max(1, Math.sqrt(sumOfSquares / (products.length - 1)));
  }

  /** Returns each sample's score over {@code probes}; {@code weights} is indexed by probe. */
  private double[] computeScore(int[] probes, double[] weights) {
    double[] score = new double[trait.length];
    Cohort selected = cohort.selectProbes(probes);
    context
        .executor()
        .runLocalPass(
            IndexRange.partition(probes.length, BLOCK_SIZE),
            () ->
                range -> {
                  double[] sum = new double[score.length];
                  float[] row = new float[score.length];
                  for (int i = range.from(); i < range.to(); i++) {
                    selected.matrix().prefetchRow(i + MethylationMatrix.PREFETCH_DISTANCE);
                    selected.readStandardised(i, row, 0);
                    VectorKernels.addScaled(
                        weights[probes[i]] / Math.sqrt(uniqueVariances[probes[i]]), row, sum);
                  }
                  return sum;
                },
            (IndexRange _, double[] sum) -> VectorKernels.addScaled(1, sum, score));
    return score;
  }

  private Residuals regressOutLoadings(double[] z) {
    int probeCount = z.length;
    List<double[]> columns = List.of(loadings);
    double[][] gram = new double[columns.size()][columns.size()];
    for (int k = 0; k < gram.length; k++) {
      gram[k] = computeDotProducts(columns, columns.get(k));
      gram[k][k] += RIDGE;
    }
    CholeskyDecomposition normalEquations = CholeskyDecomposition.decompose(gram).orElseThrow();
    double[] residuals = whitenValues(z);
    double[] coefficients = new double[columns.size()];
    int[] inliers = Indices.range(probeCount);
    // True associations must not bias the fit, so each iteration updates it from the inliers only.
    for (int iteration = 0; iteration < ROBUST_ITERATIONS; iteration++) {
      double[] inlierResiduals = new double[probeCount];
      Arrays.stream(inliers).forEach(probe -> inlierResiduals[probe] = residuals[probe]);
      double[] update = normalEquations.solve(computeDotProducts(columns, inlierResiduals));
      for (int k = 0; k < update.length; k++) {
        coefficients[k] += update[k];
        VectorKernels.addScaled(-update[k], columns.get(k), residuals);
      }
      double limit = OUTLIER_SDS * estimateRobustSd(residuals);
      inliers =
          Indices.filter(
              probeCount, probe -> Math.abs(residuals[probe]) < limit && residuals[probe] != 0);
    }
    double adjustmentDegree =
        estimateAdjustmentDegree(
            Indices.gather(residuals, inliers), Indices.gather(uniqueVariances, inliers));
    Arrays.setAll(
        residuals,
        probe -> residuals[probe] * Math.pow(uniqueVariances[probe], adjustmentDegree / 2));
    double errorVariance = VectorKernels.dot(coefficients, coefficients) / trait.length;
    return new Residuals(
        residuals,
        errorVariance * Math.pow(Statistics.median(uniqueVariances), adjustmentDegree),
        adjustmentDegree,
        VectorKernels.dot(coefficients, coefficients) / coefficients.length);
  }

  private static double[] computeDotProducts(List<double[]> columns, double[] values) {
    return columns.stream().mapToDouble(column -> VectorKernels.dot(column, values)).toArray();
  }

  /**
   * Returns the degree, from 0 to 1, to which the EWAS adjusted for the components. The variance of
   * its residual noise at a probe is the probe's unique variance without adjustment, and 1 with it.
   * The estimate is a lower confidence bound, because a smaller value raises the allowance.
   */
  private static double estimateAdjustmentDegree(double[] residuals, double[] uniqueVariances) {
    double[] x = Arrays.stream(uniqueVariances).map(Math::log).toArray();
    double[] y = Arrays.stream(residuals).map(value -> Math.log(value * value)).toArray();
    double slope =
        (-Statistics.correlation(x, y) - 2 / Math.sqrt(x.length))
            * Statistics.sd(y)
            / Statistics.sd(x);
    return slope > 0 ? Math.min(1, slope) : 0;
  }

  /** Returns each probe's value divided by the square root of its unique variance. */
  private double[] whitenValues(double[] values) {
    double[] whitened = new double[values.length];
    Arrays.setAll(whitened, probe -> values[probe] / Math.sqrt(uniqueVariances[probe]));
    return whitened;
  }

  /** Estimates the SD of {@code values} from their median absolute deviation from 0. */
  private static double estimateRobustSd(double[] values) {
    return Statistics.median(Arrays.stream(values).map(Math::abs).toArray())
        / MedianAbsoluteValue.STANDARD_NORMAL;
  }
}
