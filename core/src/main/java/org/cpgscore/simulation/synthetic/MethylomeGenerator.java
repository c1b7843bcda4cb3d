package org.cpgscore.simulation.synthetic;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.runtime.RandomStreams;

/**
 * Generates the methylation of a population. A probe is the sum of genome-wide factors (cell
 * composition, batch, age), a term common to its region, an ancestry shift, an optional response to
 * an exposure, and noise. Rows are computed on demand from the seed, so the matrix is never stored.
 */
final class MethylomeGenerator {
  private static final int FACTOR_COUNT = 20;
  private static final double MEAN_FACTOR_VARIANCE = 0.35;
  private static final double ANCESTRY_EFFECT_PROBABILITY = 0.1;

  /**
   * The latent variables of the samples of one cohort.
   *
   * @param exposure a standard normal variable that shifts the responsive regions
   */
  record LatentCohort(
      String name, List<String> sampleIds, int[] groupCodes, float[][] factors, float[] exposure) {}

  /**
   * The parameters common to the probes of a region. Except for {@code mean}, a beta value, they
   * refer to a standardised probe.
   *
   * @param residualSd the SD that the factors do not explain
   * @param commonFraction the fraction of the residual variance that is common to the region's
   *     probes
   * @param response the effect of the exposure, in residual SDs
   */
  private record Region(
      double mean, double[] loadings, double residualSd, double commonFraction, double response) {}

  private final ProbeLayout layout;
  private final long seed;
  private final double responsiveFraction;
  private final double meanResponse;

  /**
   * Creates the generator of one population.
   *
   * @param responsiveFraction the fraction of regions that the exposure shifts
   * @param meanResponse the mean magnitude of that shift, in SDs
   */
  MethylomeGenerator(
      ProbeLayout layout, long seed, double responsiveFraction, double meanResponse) {
    this.layout = layout;
    this.seed = seed;
    this.responsiveFraction = responsiveFraction;
    this.meanResponse = meanResponse;
  }

  /**
   * Samples the latent variables. Cohorts with different values of {@code name} are independent.
   */
  LatentCohort simulateLatentCohort(String name, List<String> sampleIds, int[] groupCodes) {
    SplittableRandom random = RandomStreams.createStream(seed, "people " + name, 0);
    float[][] factors = new float[FACTOR_COUNT + 1][sampleIds.size()];
    for (float[] factor : factors) {
      for (int sample = 0; sample < factor.length; sample++) {
        factor[sample] = (float) random.nextGaussian();
      }
    }
    return new LatentCohort(
        name, sampleIds, groupCodes, Arrays.copyOf(factors, FACTOR_COUNT), factors[FACTOR_COUNT]);
  }

  /** Returns the beta values of {@code latent}; each row is computed when it is read. */
  MethylationMatrix createMatrix(LatentCohort latent) {
    return new MethylationMatrix(
        latent.name,
        layout.manifest().probeIds(),
        latent.sampleIds,
        (probe, destination, offset) ->
            System.arraycopy(
                generateRow(probe, latent), 0, destination, offset, latent.sampleIds.size()));
  }

  private Region generateRegion(int regionIndex) {
    SplittableRandom random = RandomStreams.createStream(seed, "region", regionIndex);
    // Most probes are nearly unmethylated or nearly methylated.
    double mode = random.nextDouble();
    double logit = (mode < 0.4 ? -2.5 : mode < 0.85 ? 1.8 : 0) + 0.6 * random.nextGaussian();
    double[] loadings = new double[FACTOR_COUNT];
    double sumOfSquares = 0;
    for (int k = 0; k < FACTOR_COUNT; k++) {
      loadings[k] = (0.4 + random.nextGaussian()) / Math.pow(1 + k, 0.7);
      sumOfSquares += loadings[k] * loadings[k];
    }
    double explainedVariance = Math.min(0.9, MEAN_FACTOR_VARIANCE * random.nextDouble(0.1, 1.9));
    for (int k = 0; k < FACTOR_COUNT; k++) {
      loadings[k] *= Math.sqrt(explainedVariance / sumOfSquares);
    }
    double commonFraction = random.nextDouble(0.3, 0.8);
    double response = meanResponse * random.nextExponential() * (random.nextBoolean() ? 1 : -1);
    return new Region(
        1 / (1 + Math.exp(-logit)),
        loadings,
        Math.sqrt(1 - explainedVariance),
        commonFraction,
        random.nextDouble() < responsiveFraction ? response : 0);
  }

  private float[] generateRow(int probe, LatentCohort latent) {
    int regionIndex = layout.regionLabels()[probe];
    Region region = generateRegion(regionIndex);
    float[] row = new float[latent.sampleIds.size()];
    for (int k = 0; k < FACTOR_COUNT; k++) {
      addScaled(region.loadings[k], latent.factors[k], row);
    }
    addScaled(region.residualSd * region.response, latent.exposure, row);
    SplittableRandom probeRandom = RandomStreams.createStream(seed, "probe", probe);
    double sd =
        0.2 * region.mean * (1 - region.mean) * Math.exp(0.4 * probeRandom.nextGaussian()) + 0.005;
    double ancestrySd = probeRandom.nextDouble() < ANCESTRY_EFFECT_PROBABILITY ? 0.6 : 0.05;
    double[] ancestryShifts = new double[Arrays.stream(latent.groupCodes).max().orElse(0) + 1];
    Arrays.setAll(
        ancestryShifts, group -> group == 0 ? 0 : ancestrySd * probeRandom.nextGaussian());
    SplittableRandom regionRandom =
        RandomStreams.createStream(seed, "region in " + latent.name, regionIndex);
    SplittableRandom noiseRandom =
        RandomStreams.createStream(seed, "probe in " + latent.name, probe);
    double commonSd = region.residualSd * Math.sqrt(region.commonFraction);
    double noiseSd = region.residualSd * Math.sqrt(1 - region.commonFraction);
    for (int sample = 0; sample < row.length; sample++) {
      double z = row[sample] + ancestryShifts[latent.groupCodes[sample]];
      z += commonSd * regionRandom.nextGaussian() + noiseSd * noiseRandom.nextGaussian();
      row[sample] = (float) Math.clamp(region.mean + sd * z, 0.0001, 0.9999);
    }
    return row;
  }

  private static void addScaled(double factor, float[] values, float[] sum) {
    float floatFactor = (float) factor;
    for (int i = 0; i < sum.length; i++) {
      sum[i] += floatFactor * values[i];
    }
  }
}
