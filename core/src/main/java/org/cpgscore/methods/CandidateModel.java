package org.cpgscore.methods;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;

/**
 * One set of weights that a method proposes.
 *
 * @param label distinguishes it from the method's other candidates, such as {@code p < 5e-8}
 * @param scores one per target sample, computed without that sample's trait
 * @param appliedScores the weights applied to the same samples; these differ from {@code scores}
 *     where those are out of fold
 */
public record CandidateModel(
    String label, Coefficients weights, double[] scores, double[] appliedScores) {

  /** A weight for each probe of the study, on the scale of the target's matrix. */
  @FunctionalInterface
  public interface Coefficients {
    /** Adds {@code multiplier} times each weight to {@code sum}, which has an element per probe. */
    void addTo(double[] sum, double multiplier);
  }

  /** Creates a candidate whose scores are its weights applied to the target. */
  public CandidateModel(String label, Coefficients weights, double[] scores) {
    this(label, weights, scores, scores);
  }

  /** Creates candidates with a weight for every probe, scoring {@code cohort} in one pass. */
  public static List<CandidateModel> fromDenseWeights(
      List<String> labels, List<float[]> weights, Cohort cohort, ParallelExecutor executor) {
    List<double[]> scores = CohortProjection.computeScores(weights, cohort, executor);
    return IntStream.range(0, scores.size())
        .mapToObj(k ->
            new CandidateModel(
                labels.get(k),
                (sum, multiplier) -> VectorKernels.addScaled(multiplier, weights.get(k), sum),
                scores.get(k)))
        .toList();
  }

  public CandidateModel withLabel(String newLabel) {
    return new CandidateModel(newLabel, weights, scores, appliedScores);
  }

  /** Returns the weights as an array of {@code probeCount} elements. */
  public double[] toDenseWeights(int probeCount) {
    double[] dense = new double[probeCount];
    weights.addTo(dense, 1);
    return dense;
  }

  CandidateModel mapProbeIndices(int[] probeIndices) {
    Coefficients mapped =
        (sum, multiplier) -> {
          double[] coveredSum = Indices.gather(sum, probeIndices);
          weights.addTo(coveredSum, multiplier);
          Indices.scatter(coveredSum, probeIndices, sum);
        };
    return new CandidateModel(label, mapped, scores, appliedScores);
  }
}
