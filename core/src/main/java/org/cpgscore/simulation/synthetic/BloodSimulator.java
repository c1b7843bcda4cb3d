package org.cpgscore.simulation.synthetic;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * Converts a synthetic cohort to whole-blood measurements: mixtures of six cell types with age, sex
 * and batch effects and missing values. Rows are computed on demand from the seed.
 */
public final class BloodSimulator {
  /** The minimum probe count that gives every cell type enough marker probes. */
  public static final int MIN_PROBE_COUNT = 200;

  private static final List<String> CELL_TYPES =
      List.of("B", "NK", "CD4T", "CD8T", "Mono", "Neutro");
  private static final double[] MEAN_CELL_FRACTIONS = {0.06, 0.05, 0.15, 0.08, 0.07, 0.59};
  private static final int MAX_MARKER_COUNT = 300;
  private static final double LOG_FRACTION_SD = 0.35;

  /**
   * The effect of the trait on the log fraction of the last cell type, which makes cell composition
   * a confounder in an unadjusted EWAS.
   */
  private static final double TRAIT_EFFECT_ON_LOG_FRACTION = 0.12;

  private static final double AGE_EFFECT_PROBABILITY = 0.1;
  private static final double SEX_EFFECT_PROBABILITY = 0.03;

  /**
   * The technical variation of the measurements.
   *
   * @param missingFraction the probability that a value is missing
   */
  public record Options(int batchCount, double missingFraction) {}

  /**
   * The measurements and covariates of a cohort.
   *
   * @param fractions the true fraction of each cell type
   */
  public record Samples(
      SyntheticStudy.SimulatedCohort cohort,
      MethylationMatrix betas,
      List<NumericVariable> fractions,
      NumericVariable age,
      CategoricalVariable sex,
      CategoricalVariable batch) {}

  private final List<String> probeIds;
  private final Options options;
  private final long seed;
  private final int[] markerIndices;

  public BloodSimulator(ProbeLayout layout, Options options, long seed) {
    this.options = options;
    this.seed = seed;
    probeIds = layout.manifest().probeIds();
    int[] permutation =
        Indices.createPermutation(
            layout.getProbeCount(), RandomStreams.createStream(seed, "markers", 0));
    markerIndices =
        Arrays.stream(permutation)
            .limit(Math.min(MAX_MARKER_COUNT, layout.getProbeCount() / 4))
            .sorted()
            .toArray();
  }

  /** Returns the beta values of the pure cell types at the marker probes. */
  public MethylationMatrix createCellReference() {
    float[][] rows =
        IntStream.range(0, markerIndices.length)
            .mapToObj(this::generateMarkerBetas)
            .toArray(float[][]::new);
    return MethylationMatrix.of(
        "cell reference", Indices.gather(probeIds, markerIndices), CELL_TYPES, rows);
  }

  /** Returns a marker's beta value by cell type: high in exactly one type, or in all but one. */
  private float[] generateMarkerBetas(int marker) {
    SplittableRandom random = RandomStreams.createStream(seed, "marker", marker);
    boolean methylatedByDefault = random.nextBoolean();
    float[] betas = new float[CELL_TYPES.size()];
    for (int type = 0; type < betas.length; type++) {
      boolean methylated = methylatedByDefault != (type == marker % betas.length);
      betas[type] = (methylated ? 750 + random.nextInt(170) : 80 + random.nextInt(170)) / 1000f;
    }
    return betas;
  }

  /** Simulates the cell fractions, age, sex, batch and measured values of {@code cohort}. */
  public Samples simulateSamples(SyntheticStudy.SimulatedCohort cohort) {
    MethylationMatrix baseline = cohort.betas();
    int n = baseline.getSampleCount();
    SplittableRandom random = RandomStreams.createStream(seed, "samples of " + baseline.name(), 0);
    List<NumericVariable> fractions = simulateCellFractions(cohort.trait(), random);
    NumericVariable age =
        new NumericVariable("age", random.ints(n, 20, 80).asDoubleStream().toArray());
    CategoricalVariable sex =
        new CategoricalVariable("sex", List.of("female", "male"), random.ints(n, 0, 2).toArray());
    CategoricalVariable batch =
        new CategoricalVariable(
            "batch",
            IntStream.rangeClosed(1, options.batchCount).mapToObj(b -> "plate" + b).toList(),
            Arrays.stream(Indices.createPermutation(n, random))
                .map(index -> index % options.batchCount)
                .toArray());
    Samples baselineSamples = new Samples(cohort, baseline, fractions, age, sex, batch);
    MethylationMatrix betas =
        new MethylationMatrix(
            baseline.name(),
            probeIds,
            baseline.sampleIds(),
            (probe, destination, offset) ->
                generateRow(baselineSamples, probe, destination, offset));
    return new Samples(cohort, betas, fractions, age, sex, batch);
  }

  private static List<NumericVariable> simulateCellFractions(
      double[] trait, SplittableRandom random) {
    List<NumericVariable> fractions =
        CELL_TYPES.stream()
            .map(type -> new NumericVariable(type, new double[trait.length]))
            .toList();
    double[] mixture = new double[CELL_TYPES.size()];
    for (int sample = 0; sample < trait.length; sample++) {
      Arrays.setAll(
          mixture, t -> MEAN_CELL_FRACTIONS[t] * Math.exp(LOG_FRACTION_SD * random.nextGaussian()));
      mixture[mixture.length - 1] *= Math.exp(TRAIT_EFFECT_ON_LOG_FRACTION * trait[sample]);
      double total = Arrays.stream(mixture).sum();
      for (int type = 0; type < mixture.length; type++) {
        fractions.get(type).values()[sample] = mixture[type] / total;
      }
    }
    return fractions;
  }

  /** Writes the measured values of {@code probe} to {@code destination} from {@code offset}. */
  private void generateRow(Samples samples, int probe, float[] destination, int offset) {
    float[] baseline = samples.betas.copyRow(probe);
    VectorKernels.Summary summary = VectorKernels.summariseRow(baseline, baseline.length);
    double sd = Math.sqrt(summary.sumOfSquares() / baseline.length);
    SplittableRandom biologicalRandom = RandomStreams.createStream(seed, "tissue", probe);
    int marker = Arrays.binarySearch(markerIndices, probe);
    double[] row = new double[baseline.length];
    VectorKernels.addScaled(1, baseline, row);
    double baselineMean = summary.mean();
    double centringShift = marker >= 0 ? -baselineMean : 0;
    for (int type = 0; type < CELL_TYPES.size(); type++) {
      double effect =
          marker >= 0
              ? generateMarkerBetas(marker)[type]
              : 3 * sd * biologicalRandom.nextGaussian();
      VectorKernels.addScaled(effect, samples.fractions.get(type).values(), row);
      centringShift -= marker >= 0 ? 0 : effect * MEAN_CELL_FRACTIONS[type];
    }
    double ageEffect =
        biologicalRandom.nextDouble() < AGE_EFFECT_PROBABILITY
            ? 0.03 * sd * biologicalRandom.nextGaussian()
            : 0;
    double sexEffect =
        biologicalRandom.nextDouble() < SEX_EFFECT_PROBABILITY
            ? sd * biologicalRandom.nextGaussian()
            : 0;
    SplittableRandom technicalRandom =
        RandomStreams.createStream(seed, "laboratory of " + samples.betas.name(), probe);
    double[] batchShifts = new double[options.batchCount];
    double[] batchScaleChanges = new double[options.batchCount];
    for (int b = 1; b < options.batchCount; b++) {
      batchShifts[b] = 0.4 * sd * technicalRandom.nextGaussian();
      batchScaleChanges[b] = Math.expm1(0.15 * technicalRandom.nextGaussian());
    }
    for (int i = 0; i < row.length; i++) {
      int b = samples.batch.codes()[i];
      double value =
          row[i]
              + centringShift
              + batchShifts[b]
              + batchScaleChanges[b] * (baseline[i] - baselineMean);
      value +=
          ageEffect * (samples.age.values()[i] - 50) + sexEffect * (samples.sex.codes()[i] - 0.5);
      destination[offset + i] =
          technicalRandom.nextDouble() < options.missingFraction
              ? Float.NaN
              : (float) Math.clamp(value, 0.0001, 0.9999);
    }
  }
}
