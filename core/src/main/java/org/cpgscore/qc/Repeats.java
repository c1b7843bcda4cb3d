package org.cpgscore.qc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.Families;
import org.cpgscore.stats.Indices;

/**
 * The samples that are repeats of one individual, or identical twins.
 *
 * @param clusters the sample indices of each set of two or more such samples, sorted by sample ID
 * @param maxCorrelations each sample's largest residual correlation with another sample; NaN if the
 *     matrix is too small for the check
 * @param threshold the correlation above which two samples were linked; NaN likewise
 */
public record Repeats(List<int[]> clusters, double[] maxCorrelations, double threshold) {
  static Repeats notChecked(int sampleCount) {
    double[] correlations = new double[sampleCount];
    Arrays.fill(correlations, Double.NaN);
    return new Repeats(List.of(), correlations, Double.NaN);
  }

  public boolean isChecked() {
    return !Double.isNaN(threshold);
  }

  /** Returns the number of samples in the clusters. */
  public int countSamples() {
    return clusters.stream().mapToInt(cluster -> cluster.length).sum();
  }

  /** Returns {@code declared}, with all families that share a cluster merged into one. */
  public Families mergeFamilies(Families declared, List<String> sampleIds) {
    return clusters.isEmpty()
        ? declared
        : connectGroups(
            sampleIds, Stream.concat(declared.members().stream(), clusters.stream()).toList());
  }

  /** Returns the connected components of {@code groups} of sample indices, which may intersect. */
  static Families connectGroups(List<String> sampleIds, List<int[]> groups) {
    int[] parents = Indices.range(sampleIds.size());
    for (int[] group : groups) {
      for (int sample : group) {
        int root = findRoot(parents, group[0]);
        parents[findRoot(parents, sample)] = root;
      }
    }
    return Families.of(
        sampleIds, IntStream.range(0, parents.length).map(i -> findRoot(parents, i)).toArray());
  }

  private static int findRoot(int[] parents, int sample) {
    int root = sample;
    while (parents[root] != root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  }

  /**
   * Returns the ascending indices of the samples to drop so that a regression on {@code trait} may
   * treat the others as independent.
   *
   * <p>Correlated samples inflate a test if their traits deviate in the same direction. A cluster
   * therefore retains one sample, unless the trait varies mainly within clusters, as in a paired
   * design; it then retains one sample per value of the trait.
   *
   * @param trait one value per sample; NaN for a sample that is not in the model
   * @param residualTrait {@code trait} after regression on the covariates
   */
  public int[] findRedundantSamples(double[] trait, double[] residualTrait) {
    IntStream.Builder redundant = IntStream.builder();
    List<int[]> contrasts = new ArrayList<>();
    double crossProductSum = 0;
    for (int[] cluster : clusters) {
      Map<Double, Integer> sampleByValue = new LinkedHashMap<>();
      for (int sample : cluster) {
        if (!Double.isNaN(trait[sample])
            && sampleByValue.putIfAbsent(trait[sample], sample) != null) {
          redundant.add(sample);
        }
      }
      int[] distinct = sampleByValue.values().stream().mapToInt(Integer::intValue).toArray();
      double[] residuals = Indices.gather(residualTrait, distinct);
      for (int i = 0; i < residuals.length; i++) {
        crossProductSum += residuals[i] * Arrays.stream(residuals, 0, i).sum();
      }
      contrasts.add(distinct);
    }
    if (crossProductSum > 0) {
      contrasts.forEach(samples -> Arrays.stream(samples).skip(1).forEach(redundant));
    }
    return redundant.build().sorted().toArray();
  }
}
