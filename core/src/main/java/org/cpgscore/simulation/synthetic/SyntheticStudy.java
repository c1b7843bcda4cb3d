package org.cpgscore.simulation.synthetic;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** A simulated population with a trait, from which independent cohorts are sampled. */
public final class SyntheticStudy {

  /** The causal relation between methylation and the trait. */
  public sealed interface Architecture {
    /**
     * Methylation causes the trait: {@code probeCount} probes, at most one per region, explain
     * {@code varianceExplained} of its variance.
     */
    record Causal(int probeCount, double varianceExplained) implements Architecture {}

    /**
     * The trait causes methylation: it shifts {@code regionFraction} of the regions, on average by
     * {@code meanEffectSize} SDs per SD of the trait.
     */
    record Exposure(double regionFraction, double meanEffectSize) implements Architecture {}
  }

  /**
   * The data of one cohort.
   *
   * @param factors the true genome-wide factors in descending order of variance, for use as EWAS
   *     covariates
   */
  public record SimulatedCohort(
      MethylationMatrix betas, double[] trait, CategoricalVariable ancestry, float[][] factors) {

    /** Returns 1 for the samples in the top tertile of the trait, and 0 for the others. */
    public double[] createCaseIndicator() {
      double cutoff = Statistics.quantile(trait, 2.0 / 3);
      return Arrays.stream(trait).map(value -> value > cutoff ? 1 : 0).toArray();
    }
  }

  private final ProbeLayout layout;
  private final Architecture architecture;
  private final long seed;
  private final MethylomeGenerator generator;

  public SyntheticStudy(ProbeLayout layout, Architecture architecture, long seed) {
    this.layout = layout;
    this.architecture = architecture;
    this.seed = seed;
    generator =
        architecture instanceof Architecture.Exposure(double regionFraction, double meanEffectSize)
            ? new MethylomeGenerator(layout, seed, regionFraction, meanEffectSize)
            : new MethylomeGenerator(layout, seed, 0, 0);
  }

  public ProbeLayout getLayout() {
    return layout;
  }

  /**
   * Samples a cohort. Cohorts with different values of {@code name} are independent.
   *
   * @param groupSizes the number of samples in each ancestry group: A, B and so on
   */
  public SimulatedCohort simulateCohort(String name, int... groupSizes) {
    int[] groupCodes =
        IntStream.range(0, groupSizes.length)
            .flatMap(g -> IntStream.range(0, groupSizes[g]).map(_ -> g))
            .toArray();
    List<String> sampleIds =
        IntStream.rangeClosed(1, groupCodes.length)
            .mapToObj(i -> Messages.format("%s%05d", name, i))
            .toList();
    List<String> levels =
        IntStream.range(0, groupSizes.length).mapToObj(g -> Character.toString('A' + g)).toList();
    MethylomeGenerator.LatentCohort latent =
        generator.simulateLatentCohort(name, sampleIds, groupCodes);
    MethylationMatrix betas = generator.createMatrix(latent);
    double[] trait = new double[groupCodes.length];
    if (architecture instanceof Architecture.Causal causal) {
      SplittableRandom noise = RandomStreams.createStream(seed, "trait in " + name, 0);
      double[] liability = Statistics.standardise(computeLiability(betas, causal.probeCount));
      Arrays.setAll(
          trait,
          i ->
              Math.sqrt(causal.varianceExplained) * liability[i]
                  + Math.sqrt(1 - causal.varianceExplained) * noise.nextGaussian());
    } else {
      Arrays.setAll(trait, i -> latent.exposure()[i]);
    }
    return new SimulatedCohort(
        betas, trait, new CategoricalVariable("ancestry", levels, groupCodes), latent.factors());
  }

  private double[] computeLiability(MethylationMatrix betas, int causalCount) {
    SplittableRandom random = RandomStreams.createStream(seed, "causal probes", 0);
    int[][] regions = layout.getProbeIndicesByRegion();
    int[] permutation = Indices.createPermutation(regions.length, random);
    double[] sum = new double[betas.getSampleCount()];
    for (int i = 0; i < Math.min(causalCount, permutation.length); i++) {
      int[] regionProbes = regions[permutation[i]];
      float[] row = betas.copyRow(regionProbes[random.nextInt(regionProbes.length)]);
      VectorKernels.addScaled(random.nextDouble(-0.5, 0.5), row, sum);
    }
    return sum;
  }

  /** Returns the least-squares regression of each probe on the trait, without covariates. */
  public static SummaryStatistics runEwas(SimulatedCohort cohort, ParallelExecutor executor) {
    return EwasAnalysis.runLeastSquares(
        cohort.betas,
        DesignMatrix.createWithTestedTerm(new NumericVariable("trait", cohort.trait), List.of()),
        executor);
  }
}
