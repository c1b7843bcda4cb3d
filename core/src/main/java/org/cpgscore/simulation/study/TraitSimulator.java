package org.cpgscore.simulation.study;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Simulates traits from measured methylation, as in Chen et al. 2023. The scenarios of a replicate
 * use common random numbers, so that they differ only in their parameters.
 */
public final class TraitSimulator {

  /**
   * The parameters common to all scenarios.
   *
   * @param causalCount the number of probes that affect the trait
   * @param maxEffect the bound of the effects, which are uniform on (−maxEffect, maxEffect)
   * @param ancestryEffects the offset of each group in a trait that depends on ancestry
   */
  public record Options(int causalCount, double maxEffect, List<Double> ancestryEffects) {}

  /**
   * A simulated trait, with one value per sample of the population.
   *
   * @param liability the weighted sum of the causal probes, which bounds the accuracy of any score
   */
  record Trait(double[] values, double[] liability) {}

  private final Population population;
  private final Options options;
  private final int[][] probesByRegion;
  private final int[] regionByProbe;
  private final int[] clusteredProbes;
  private final int[] singletonProbes;

  TraitSimulator(Population population, Options options, List<Scenario> scenarios) {
    this.population = population;
    this.options = options;
    int probeCount = population.cohort().getProbeCount();
    Regions partition =
        population
            .regions()
            .map(MethodInputs.ProbeGrouping::regions)
            .orElseGet(() -> Regions.createSingletons(probeCount));
    regionByProbe = partition.renumberLabels();
    probesByRegion = partition.getProbeIndicesByRegion();
    clusteredProbes =
        Indices.filter(probeCount, probe -> probesByRegion[regionByProbe[probe]].length > 1);
    singletonProbes =
        Indices.filter(probeCount, probe -> probesByRegion[regionByProbe[probe]].length == 1);
    scenarios.forEach(this::checkCausalCount);
  }

  private void checkCausalCount(Scenario scenario) {
    int clusteredCount = countCausalInRegions(scenario);
    int availableRegionCount = probesByRegion.length - singletonProbes.length;
    if (clusteredCount > availableRegionCount
        || options.causalCount - clusteredCount > singletonProbes.length) {
      throw InputException.of(
          "%s with %s requires %s of two or more probes and %s, but the matrix has %,d and %,d."
              + " Reduce %s or change %s.",
          Parameter.CAUSAL.withValue(options.causalCount),
          Parameter.IN_REGIONS.withValue(scenario.fractionInRegions()),
          Messages.formatCount(clusteredCount, "region"),
          Messages.formatCount(options.causalCount - clusteredCount, "singleton probe"),
          availableRegionCount,
          singletonProbes.length,
          Parameter.CAUSAL,
          Parameter.IN_REGIONS);
    }
  }

  private int countCausalInRegions(Scenario scenario) {
    return (int) Math.round(scenario.fractionInRegions() * options.causalCount);
  }

  /**
   * Returns the causal probe indices: first those in regions of two or more probes, at most one per
   * region, and then the singletons.
   */
  int[] drawCausalProbes(Scenario scenario, long seed) {
    int clusteredCount = countCausalInRegions(scenario);
    return IntStream.concat(
            drawFromDistinctRegions(
                clusteredProbes,
                clusteredCount,
                RandomStreams.createStream(seed, "causal in regions", 0)),
            drawFromDistinctRegions(
                singletonProbes,
                options.causalCount - clusteredCount,
                RandomStreams.createStream(seed, "causal and lone", 0)))
        .toArray();
  }

  private IntStream drawFromDistinctRegions(
      int[] probeIndices, int count, SplittableRandom random) {
    Set<Integer> selectedRegions = new HashSet<>();
    return IntStream.generate(() -> probeIndices[random.nextInt(probeIndices.length)])
        .filter(probe -> selectedRegions.add(regionByProbe[probe]))
        .limit(count);
  }

  /**
   * Simulates the trait of one replicate. The noise is scaled to the variance of the signal in the
   * whole population.
   */
  Trait simulateTrait(Scenario scenario, long seed) {
    Cohort cohort = population.cohort();
    SplittableRandom random = RandomStreams.createStream(seed, "effects and noise", 0);
    float[] row = new float[cohort.getSampleCount()];
    double[] liability = new double[row.length];
    for (int probe : drawCausalProbes(scenario, seed)) {
      cohort.readCentred(probe, row, 0);
      VectorKernels.addScaled(options.maxEffect * random.nextDouble(-1, 1), row, liability);
    }
    double[] y = liability.clone();
    if (scenario.ancestry()) {
      int[] groupCodes = population.groups().codes();
      Arrays.setAll(y, sample -> y[sample] + options.ancestryEffects.get(groupCodes[sample]));
    }
    double noiseSd = Statistics.sd(y) * Math.sqrt(1 / scenario.variance() - 1);
    for (int sample = 0; sample < y.length; sample++) {
      y[sample] += noiseSd * random.nextGaussian();
    }
    return new Trait(y, liability);
  }
}
