package org.cpgscore.scoring;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.data.Weights;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** One weight set matched to the rows of a matrix, with its coverage and imputation values. */
final class AlignedWeights {

  /** An intercept below this is 0 with rounding error, as in a model of centred data. */
  private static final double ZERO_INTERCEPT_TOLERANCE = 1e-12;

  private static final double COVERAGE_TOLERANCE = 1e-12;
  private static final double MAX_CENTRED_MEAN = 1e-3;
  private static final int MIN_MEANS_FOR_SCALE = 20;
  private static final int MAX_LISTED_SAMPLES = 20;

  private final Weights weights;
  private final int[] rows;
  private final MethylationMatrix matrix;
  private final Scale matrixScale;
  private final Scorer.Options options;
  private final double[] imputationValues;
  private final int[] absentIndices;
  private final CoverageMeasure measure;
  private final double[] contributions;
  private final double totalContribution;
  private final double presentFraction;

  /**
   * Computes the coverage of {@code weights} by {@code matrix}.
   *
   * @param rows for each weight, the row of its probe in {@code matrix}, or −1
   */
  AlignedWeights(
      Weights weights,
      int[] rows,
      MethylationMatrix matrix,
      Scale matrixScale,
      Scorer.Options options) {
    this.weights = weights;
    this.rows = rows;
    this.matrix = matrix;
    this.matrixScale = matrixScale;
    this.options = options;
    imputationValues = new double[rows.length];
    Arrays.setAll(imputationValues, this::findImputationValue);
    absentIndices = Indices.filter(rows.length, i -> rows[i] < 0);
    measure = CoverageMeasure.of(weights);
    contributions = measure.computeContributions(weights);
    totalContribution = sumContributions(Indices.range(rows.length));
    presentFraction =
        totalContribution > 0 ? 1 - sumContributions(absentIndices) / totalContribution : 1;
  }

  /** Returns whether exactly one of the matrix and the weights is on the scale of residuals. */
  private boolean isCentringMismatched() {
    return (matrixScale == Scale.RESIDUAL) != (weights.scale() == Scale.RESIDUAL);
  }

  /** Returns the substitute for a probe's value, before any squaring; NaN if there is none. */
  private double findImputationValue(int index) {
    if (options.fill() == Scorer.Fill.ZERO || weights.weight()[index] == 0) {
      return 0;
    }
    if (isCentringMismatched()) {
      return Double.NaN;
    }
    WeightTerm term = WeightTerm.parseId(weights.probes().get(index));
    double storedMean = weights.mean()[index];
    if (Double.isNaN(storedMean)) {
      return options.means().getOrDefault(term.getBaseId(), Double.NaN);
    }
    return term.isSquared() ? Math.sqrt(storedMean) : storedMean;
  }

  private double sumContributions(int[] indices) {
    return Arrays.stream(indices).mapToDouble(i -> contributions[i]).sum();
  }

  private boolean isCovered(double fraction) {
    return fraction >= options.minCoverage() - COVERAGE_TOLERANCE;
  }

  /** Returns whether the matrix contains enough of the weighted probes. */
  boolean hasCoverage() {
    return absentIndices.length < rows.length && isCovered(presentFraction);
  }

  String describeLowCoverage() {
    return Messages.format(
        "%s contains %,d of the %s of score %s, with %.1f%% of the %s; %s requires %.0f%%. Absent"
            + " probes include %s; the matrix has %s. Check the array and the probe IDs.",
        matrix.name(),
        rows.length - absentIndices.length,
        Messages.formatCount(rows.length, "probe"),
        weights.name(),
        100 * presentFraction,
        measure.getLabel(),
        Parameter.MIN_COVERAGE,
        100 * options.minCoverage(),
        Messages.formatExamples(Indices.gather(weights.probes(), absentIndices)),
        Messages.formatExamples(matrix.probeIds()));
  }

  /** Rejects a matrix on another scale that was not declared, and means on another scale. */
  void requireSameScale() {
    requireMeansOnScale();
    if (options.scale().isEmpty() && matrixScale != weights.scale()) {
      throw InputException.of(
          "%s appears to contain %s, but score %s requires %s. Set %s to %s, or %s if the values"
              + " are %s.",
          matrix.name(),
          matrixScale.plural(),
          weights.name(),
          weights.scale().plural(),
          Parameter.SCALE.withValue(matrixScale.id()),
          isCentringMismatched() ? "use the values unchanged" : "convert the values",
          Parameter.SCALE.withValue(weights.scale().id()),
          weights.scale().plural());
    }
  }

  private void requireMeansOnScale() {
    DoubleSummaryStatistics means =
        IntStream.range(0, rows.length)
            .filter(i -> Double.isNaN(weights.mean()[i]) && weights.weight()[i] != 0)
            .mapToDouble(i -> imputationValues[i])
            .filter(mean -> !Double.isNaN(mean))
            .summaryStatistics();
    Scale scale = weights.scale();
    if (means.getCount() == 0 || options.fill() == Scorer.Fill.ZERO || scale == Scale.RESIDUAL) {
      return;
    }
    boolean isOutOfRange = !scale.admits(means.getMin()) || !scale.admits(means.getMax());
    boolean areCentred = Math.max(means.getMax(), -means.getMin()) < MAX_CENTRED_MEAN;
    boolean areBetas = scale != Scale.BETA && means.getMin() >= 0 && means.getMax() <= 1;
    if (isOutOfRange || (means.getCount() >= MIN_MEANS_FOR_SCALE && (areCentred || areBetas))) {
      throw InputException.of(
          "The values of %s range from %.3g to %.3g, but score %s requires the means of %s.",
          Parameter.MEANS, means.getMin(), means.getMax(), weights.name(), scale.plural());
    }
  }

  WeightedSumKernel.Block createBlock(int setIndex, IndexRange range) {
    boolean[] isSquared = new boolean[range.getLength()];
    for (int i = 0; i < isSquared.length; i++) {
      isSquared[i] = WeightTerm.parseId(weights.probes().get(range.from() + i)).isSquared();
    }
    return new WeightedSumKernel.Block(
        setIndex,
        range.from(),
        weights.scale(),
        Arrays.copyOfRange(weights.weight(), range.from(), range.to()),
        Arrays.copyOfRange(contributions, range.from(), range.to()),
        isSquared,
        Arrays.copyOfRange(rows, range.from(), range.to()),
        Arrays.copyOfRange(imputationValues, range.from(), range.to()));
  }

  /** Applies the intercept, the transform and the coverage minimum to the totals of all blocks. */
  ScoringResult createResult(PartialSums totals, RunLog log) {
    double[] coverage =
        Arrays.stream(totals.missingContributions)
            .map(missing ->
                totalContribution > 0 ? presentFraction - missing / totalContribution : 1)
            .toArray();
    double[] scores = new double[coverage.length];
    ScoringResult result =
        new ScoringResult(
            weights, scores, absentIndices.length, presentFraction, totals.missingCounts, coverage);
    if (!hasCoverage()) {
      log.addWarning("Score %s is NA for all samples: %s", weights.name(), describeLowCoverage());
      Arrays.fill(scores, Double.NaN);
      return result;
    }
    logImputation(totals, log);
    checkOmittedProbes(totals, log);
    Arrays.setAll(
        scores,
        sample ->
            isCovered(coverage[sample])
                ? weights.transform().apply(weights.intercept() + totals.weightedSums[sample])
                : Double.NaN);
    int[] uncoveredSamples = Indices.filter(scores.length, sample -> !isCovered(coverage[sample]));
    if (uncoveredSamples.length > 0) {
      log.addWarning(
          "Score %s is NA for %s with coverage below %.0f%% (%s): %s.",
          weights.name(),
          Messages.formatCount(uncoveredSamples.length, "sample"),
          100 * options.minCoverage(),
          Parameter.MIN_COVERAGE,
          Messages.formatList(
              Indices.gather(matrix.sampleIds(), uncoveredSamples), MAX_LISTED_SAMPLES));
    }
    return result;
  }

  private void logImputation(PartialSums totals, RunLog log) {
    if (absentIndices.length > 0) {
      log.addNote(
          "Score %s: %s is missing %s, with %.1f%% of the %s.",
          weights.name(),
          matrix.name(),
          Messages.formatCount(absentIndices.length, "probe"),
          100 * (1 - presentFraction),
          measure.getLabel());
    }
    if (totals.cohortImputedCount > 0) {
      log.addNote(
          "Score %s: imputed %s with this cohort's probe means, so those scores depend on the other"
              + " samples. Set %s to impute fixed values.",
          weights.name(),
          Messages.formatCount(totals.cohortImputedCount, "missing value"),
          Parameter.MEANS);
    }
  }

  /** Rejects the omission of terms from a calibrated score, and warns of it for any other. */
  private void checkOmittedProbes(PartialSums totals, RunLog log) {
    List<String> omittedProbes =
        Stream.concat(
                Arrays.stream(absentIndices).filter(i -> Double.isNaN(imputationValues[i])).boxed(),
                totals.omittedIndices.stream())
            .map(weights.probes()::get)
            .toList();
    if (omittedProbes.isEmpty()) {
      return;
    }
    boolean isCalibrated =
        Math.abs(weights.intercept()) > ZERO_INTERCEPT_TOLERANCE
            || weights.transform() != Weights.Transform.NONE;
    if (isCalibrated && options.fill() == Scorer.Fill.MEAN && !isCentringMismatched()) {
      throw InputException.of(
          "%s has no values for %s of score %s (%s), and no means are available to impute them. The"
              + " score has an intercept or a transform, so omitting them would bias its absolute"
              + " value. Set %s to a file of probe means, or set %s if only differences between"
              + " samples matter.",
          matrix.name(),
          Messages.formatCount(omittedProbes.size(), "probe"),
          weights.name(),
          Messages.formatExamples(omittedProbes),
          Parameter.MEANS,
          Parameter.FILL.withValue("omit"));
    }
    log.addWarning(
        "Score %s: omitted %s with neither values nor a mean. This shifts all scores by the same"
            + " amount, so compare them only within this matrix, or set %s.",
        weights.name(), Messages.formatCount(omittedProbes.size(), "probe"), Parameter.MEANS);
  }
}
