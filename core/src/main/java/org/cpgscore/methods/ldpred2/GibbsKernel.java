package org.cpgscore.methods.ldpred2;

import static org.cpgscore.methods.ldpred2.CorrelationBand.TILE_HEIGHT;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.Arrays;
import java.util.SplittableRandom;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The Gibbs sampler on one band, with one chain per vector lane, so that each correlation is loaded
 * once for all chains. Arrays have a row of {@link SpikeSlabPrior#LANE_COUNT} values per probe. No
 * method takes or returns a vector, because the JIT compiler could then allocate it on the heap.
 */
final class GibbsKernel {
  private static final VectorSpecies<Float> SPECIES =
      2 * FloatVector.SPECIES_PREFERRED.length() > LANE_COUNT
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  private static final int VECTOR_LENGTH = SPECIES.length();
  private static final float HALF_LOG2_E = (float) (0.5 / Math.log(2));

  /** Adding this constant rounds a float to an integer, stored in the low mantissa bits. */
  private static final float ROUNDING_BIAS = 0x1.8p23f;

  private static final int ROUNDING_BIAS_BITS = Float.floatToRawIntBits(ROUNDING_BIAS);
  private static final float NEXT_UP_FROM_ONE = Math.nextUp(1f);
  private static final float MIN_EXPONENT = -80;
  private static final int UNIFORM_TABLE = 0;
  private static final int NORMAL_TABLE = 1;
  private static final int POISSON_TABLE = 2;

  /** The extrema over the probes of a band, by lane. */
  record Extrema(float[] minima, float[] maxima) {}

  final CorrelationBand band;

  /** The sums of the latest sweep, in the layout of {@link SweepStatistics}. */
  final float[] sweepSums = new float[SweepStatistics.SIZE];

  /** The sums of P(causal) × conditional mean over the retained sweeps. */
  final float[] posteriorMeanSums;

  /** The sums of P(causal) over the retained sweeps. */
  final float[] probabilitySums;

  private final float[] effects;
  private final float[] r;
  private final float[] n;
  private final int[] binIndices;
  private final SpikeSlabPrior prior;
  private final RandomVariateTable variates;
  private final SplittableRandom random;
  private final float shrinkage;

  /** The lower bound on the product of a new and an old effect; 0 forbids a sign change. */
  private final float minEffectProduct;

  // The remaining fields are buffers for the rows of the current tile.

  /** (Rβ)ⱼ − βⱼ. */
  private final float[] neighbourSums = new float[TILE_HEIGHT * LANE_COUNT];

  /** N v / (1 + N v) before the draw; the conditional mean after it. */
  private final float[] means = new float[TILE_HEIGHT * LANE_COUNT];

  /** (1 − p) / p × √(1 + N v), the posterior odds of a zero effect at a residual of 0. */
  private final float[] nullOdds = new float[TILE_HEIGHT * LANE_COUNT];

  /** A standard normal variate times the conditional SD. */
  private final float[] noise = new float[TILE_HEIGHT * LANE_COUNT];

  /**
   * Before the draw, the threshold that the evidence, mean² / (2 variance) in bits, must exceed for
   * a non-zero effect; after it, the evidence itself.
   */
  private final float[] evidence = new float[TILE_HEIGHT * LANE_COUNT];

  private final long[] randomBits = new long[TILE_HEIGHT];

  GibbsKernel(
      CorrelationBand band,
      LdpredProblem problem,
      SpikeSlabPrior prior,
      RandomVariateTable variates,
      ChainSampler.Options options,
      SplittableRandom random) {
    this.band = band;
    this.prior = prior;
    this.variates = variates;
    this.random = random;
    shrinkage = (float) options.shrinkage();
    minEffectProduct = options.forbidsSignChange() ? 0 : Float.NEGATIVE_INFINITY;
    effects = new float[band.getRowCount() * LANE_COUNT];
    posteriorMeanSums = new float[effects.length];
    probabilitySums = new float[effects.length];
    r = new float[band.getRowCount()];
    n = new float[band.getRowCount()];
    binIndices = new int[band.getRowCount()];
    for (int row = 0; row < r.length; row++) {
      r[row] = (float) problem.r()[band.probeIndices[row]];
      n[row] = (float) problem.sampleSizes()[band.probeIndices[row]];
      binIndices[row] = prior.getBinIndex(problem.sd()[band.probeIndices[row]]);
    }
  }

  /** Samples every effect once, and updates the posterior sums if {@code retained} is true. */
  void runSweep(boolean retained) {
    Arrays.fill(sweepSums, 0);
    for (int tile = 0; tile < band.getTileCount(); tile++) {
      int startRow = tile * TILE_HEIGHT;
      int endRow = Math.min(r.length, startRow + TILE_HEIGHT);
      for (int row = startRow; row < endRow; row++) {
        randomBits[row - startRow] = random.nextLong();
        prepareConditional(row);
        computeEvidenceThreshold(row);
      }
      for (int lane = 0; lane < LANE_COUNT; lane += 2 * VECTOR_LENGTH) {
        multiplyTile(effects, tile, lane);
      }
      for (int lane = 0; lane < LANE_COUNT; lane += VECTOR_LENGTH) {
        sampleEffects(startRow, endRow, lane);
      }
      for (int row = startRow; row < endRow; row++) {
        accumulateStatistics(row);
        if (retained) {
          accumulatePosterior(row);
        }
      }
    }
  }

  /** Returns the extrema of (cR + (1 − c) I) × {@link #posteriorMeanSums}, for shrinkage c. */
  Extrema computeFittedExtrema() {
    float[] minima = new float[LANE_COUNT];
    float[] maxima = new float[LANE_COUNT];
    Arrays.fill(minima, Float.POSITIVE_INFINITY);
    Arrays.fill(maxima, Float.NEGATIVE_INFINITY);
    for (int row = 0; row < r.length; row++) {
      for (int lane = 0; lane < LANE_COUNT && row % TILE_HEIGHT == 0; lane += 2 * VECTOR_LENGTH) {
        multiplyTile(posteriorMeanSums, row / TILE_HEIGHT, lane);
      }
      for (int lane = 0; lane < LANE_COUNT; lane++) {
        float fitted =
            posteriorMeanSums[row * LANE_COUNT + lane]
                + shrinkage * neighbourSums[row % TILE_HEIGHT * LANE_COUNT + lane];
        minima[lane] = Math.min(minima[lane], fitted);
        maxima[lane] = Math.max(maxima[lane], fitted);
      }
    }
    return new Extrema(minima, maxima);
  }

  /**
   * Sets {@link #neighbourSums} to the product of a tile with {@code x}, for the two vectors that
   * start at {@code lane}. The eight accumulators stay in registers.
   */
  private void multiplyTile(float[] x, int tile, int lane) {
    float[] values = band.values;
    FloatVector a0 = FloatVector.zero(SPECIES);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    int tileOffset = band.tileOffsets[tile];
    int xOffset = band.startColumns[tile] * LANE_COUNT + lane;
    int columnCount = band.endColumns[tile] - band.startColumns[tile];
    for (int k = 0; k < columnCount; k++) {
      FloatVector x0 = FloatVector.fromArray(SPECIES, x, xOffset + k * LANE_COUNT);
      FloatVector x1 = FloatVector.fromArray(SPECIES, x, xOffset + k * LANE_COUNT + VECTOR_LENGTH);
      FloatVector a = FloatVector.broadcast(SPECIES, values[tileOffset + k * TILE_HEIGHT]);
      a0 = a.fma(x0, a0);
      a1 = a.fma(x1, a1);
      FloatVector b = FloatVector.broadcast(SPECIES, values[tileOffset + k * TILE_HEIGHT + 1]);
      b0 = b.fma(x0, b0);
      b1 = b.fma(x1, b1);
      FloatVector c = FloatVector.broadcast(SPECIES, values[tileOffset + k * TILE_HEIGHT + 2]);
      c0 = c.fma(x0, c0);
      c1 = c.fma(x1, c1);
      FloatVector d = FloatVector.broadcast(SPECIES, values[tileOffset + k * TILE_HEIGHT + 3]);
      d0 = d.fma(x0, d0);
      d1 = d.fma(x1, d1);
    }
    a0.intoArray(neighbourSums, lane);
    a1.intoArray(neighbourSums, lane + VECTOR_LENGTH);
    b0.intoArray(neighbourSums, LANE_COUNT + lane);
    b1.intoArray(neighbourSums, LANE_COUNT + lane + VECTOR_LENGTH);
    c0.intoArray(neighbourSums, 2 * LANE_COUNT + lane);
    c1.intoArray(neighbourSums, 2 * LANE_COUNT + lane + VECTOR_LENGTH);
    d0.intoArray(neighbourSums, 3 * LANE_COUNT + lane);
    d1.intoArray(neighbourSums, 3 * LANE_COUNT + lane + VECTOR_LENGTH);
  }

  /** Returns the offset of a probe's variates in the table with index {@code tableIndex}. */
  private int getVariateOffset(int row, int tableIndex) {
    return (int) (randomBits[row % TILE_HEIGHT] >>> (tableIndex * RandomVariateTable.OFFSET_BITS))
        & (RandomVariateTable.SIZE - 1);
  }

  /** Computes the terms of a probe's conditional that depend only on the prior, and its noise. */
  private void prepareConditional(int row) {
    int offset = row % TILE_HEIGHT * LANE_COUNT;
    int normalOffset = getVariateOffset(row, NORMAL_TABLE);
    for (int lane = 0; lane < LANE_COUNT; lane += VECTOR_LENGTH) {
      FloatVector slabSd =
          FloatVector.fromArray(SPECIES, prior.slabSds, binIndices[row] * LANE_COUNT + lane);
      FloatVector signalToNoise = slabSd.mul(slabSd).mul(n[row]);
      // With q = 1 / √(1 + N v): mean = residual × N v q², and the posterior SD is √v q.
      FloatVector root = signalToNoise.add(1f).sqrt();
      FloatVector q = FloatVector.broadcast(SPECIES, 1f).div(root);
      signalToNoise.mul(q).mul(q).intoArray(means, offset + lane);
      FloatVector.fromArray(SPECIES, prior.nullOdds, lane)
          .mul(root)
          .intoArray(nullOdds, offset + lane);
      FloatVector.fromArray(SPECIES, variates.normal(), normalOffset + lane)
          .mul(slabSd)
          .mul(q)
          .intoArray(noise, offset + lane);
    }
  }

  /**
   * Converts a uniform variate u to the evidence at which P(causal) = u, so that the draw, which
   * depends serially on the preceding probe, needs no exponential. In a sparse model u is at least
   * p.
   */
  private void computeEvidenceThreshold(int row) {
    int offset = row % TILE_HEIGHT * LANE_COUNT;
    int uniformOffset = getVariateOffset(row, UNIFORM_TABLE);
    float jitter = (randomBits[row % TILE_HEIGHT] >>> 40) * 0x1p-24f / RandomVariateTable.SIZE;
    for (int lane = 0; lane < LANE_COUNT; lane += VECTOR_LENGTH) {
      FloatVector u =
          FloatVector.fromArray(SPECIES, variates.uniform(), uniformOffset + lane).add(jitter);
      FloatVector threshold = FloatVector.fromArray(SPECIES, prior.sparsityThresholds, lane);
      u = u.blend(threshold, u.lt(threshold));
      IntVector ratio =
          FloatVector.fromArray(SPECIES, nullOdds, offset + lane)
              .mul(u)
              .div(FloatVector.broadcast(SPECIES, NEXT_UP_FROM_ONE).sub(u))
              .reinterpretAsInts();
      // log₂ is the float's exponent plus a quartic in its mantissa, with an error of 2e-4.
      FloatVector integerPart =
          ratio
              .lanewise(VectorOperators.LSHR, 23)
              .or(ROUNDING_BIAS_BITS)
              .reinterpretAsFloats()
              .sub(ROUNDING_BIAS + 127);
      FloatVector x = ratio.and(0x007fffff).or(0x3f800000).reinterpretAsFloats().sub(1f);
      x.mul(-0.0821306f)
          .add(0.321189f)
          .mul(x)
          .add(-0.677784f)
          .mul(x)
          .add(1.4387257f)
          .fma(x, integerPart)
          .intoArray(evidence, offset + lane);
    }
  }

  /**
   * Samples the effects of rows {@code [startRow, endRow)} of one tile for the vector that starts
   * at {@code lane}. Each draw conditions on the preceding ones.
   */
  private void sampleEffects(int startRow, int endRow, int lane) {
    FloatVector current = FloatVector.fromArray(SPECIES, neighbourSums, lane);
    FloatVector second = FloatVector.fromArray(SPECIES, neighbourSums, LANE_COUNT + lane);
    FloatVector third = FloatVector.fromArray(SPECIES, neighbourSums, 2 * LANE_COUNT + lane);
    FloatVector fourth = FloatVector.fromArray(SPECIES, neighbourSums, 3 * LANE_COUNT + lane);
    FloatVector crossTerm =
        FloatVector.fromArray(
            SPECIES, sweepSums, SweepStatistics.CROSS_TERM_CHANGE * LANE_COUNT + lane);
    int diagonalOffset = band.getOffset(startRow, startRow);
    for (int i = 0; i < endRow - startRow; i++, diagonalOffset += TILE_HEIGHT + 1) {
      int offset = i * LANE_COUNT + lane;
      int row = startRow + i;
      FloatVector residual = current.mul(-shrinkage).add(r[row]);
      FloatVector mean = residual.mul(FloatVector.fromArray(SPECIES, means, offset));
      FloatVector observedEvidence = residual.mul(HALF_LOG2_E * n[row]).mul(mean);
      FloatVector proposal = mean.add(FloatVector.fromArray(SPECIES, noise, offset));
      FloatVector previous = FloatVector.fromArray(SPECIES, effects, row * LANE_COUNT + lane);
      VectorMask<Float> causal =
          FloatVector.fromArray(SPECIES, evidence, offset)
              .lt(observedEvidence)
              .and(proposal.mul(previous).compare(VectorOperators.GE, minEffectProduct));
      FloatVector effect = FloatVector.zero(SPECIES).blend(proposal, causal);
      FloatVector change = effect.sub(previous);
      effect.intoArray(effects, row * LANE_COUNT + lane);
      mean.intoArray(means, offset);
      observedEvidence.intoArray(evidence, offset);
      crossTerm = change.fma(current, crossTerm);
      // Values that are shifted in from beyond the tile's last row are never used.
      current = change.fma(FloatVector.broadcast(SPECIES, band.values[diagonalOffset + 1]), second);
      second = change.fma(FloatVector.broadcast(SPECIES, band.values[diagonalOffset + 2]), third);
      third = change.fma(FloatVector.broadcast(SPECIES, band.values[diagonalOffset + 3]), fourth);
    }
    crossTerm.intoArray(sweepSums, SweepStatistics.CROSS_TERM_CHANGE * LANE_COUNT + lane);
  }

  /** Adds a probe's new effect to {@link #sweepSums}. */
  private void accumulateStatistics(int row) {
    int poissonOffset = getVariateOffset(row, POISSON_TABLE);
    float bin = binIndices[row];
    for (int lane = 0; lane < LANE_COUNT; lane += VECTOR_LENGTH) {
      FloatVector effect = FloatVector.fromArray(SPECIES, effects, row * LANE_COUNT + lane);
      FloatVector nonzero =
          FloatVector.broadcast(SPECIES, 1f).blend(FloatVector.zero(SPECIES), effect.eq(0f));
      FloatVector multiplicity =
          FloatVector.fromArray(SPECIES, variates.poisson(), poissonOffset + lane).mul(nonzero);
      FloatVector square = effect.mul(effect);
      int offset = SweepStatistics.NONZERO_COUNT * LANE_COUNT + lane;
      FloatVector.fromArray(SPECIES, sweepSums, offset).add(nonzero).intoArray(sweepSums, offset);
      offset = SweepStatistics.SUM_OF_SQUARES * LANE_COUNT + lane;
      FloatVector.fromArray(SPECIES, sweepSums, offset).add(square).intoArray(sweepSums, offset);
      offset = SweepStatistics.BOOTSTRAP_COUNT * LANE_COUNT + lane;
      FloatVector.fromArray(SPECIES, sweepSums, offset)
          .add(multiplicity)
          .intoArray(sweepSums, offset);
      offset = SweepStatistics.BOOTSTRAP_BIN_SUM * LANE_COUNT + lane;
      FloatVector.fromArray(SPECIES, sweepSums, offset)
          .add(multiplicity.mul(bin))
          .intoArray(sweepSums, offset);
      offset = (SweepStatistics.BOOTSTRAP_SQUARES_BY_BIN + binIndices[row]) * LANE_COUNT + lane;
      multiplicity
          .fma(square, FloatVector.fromArray(SPECIES, sweepSums, offset))
          .intoArray(sweepSums, offset);
    }
  }

  /** Adds a probe's P(causal) and posterior mean to the sums over the retained sweeps. */
  private void accumulatePosterior(int row) {
    int offset = row % TILE_HEIGHT * LANE_COUNT;
    for (int lane = 0; lane < LANE_COUNT; lane += VECTOR_LENGTH) {
      int sumOffset = row * LANE_COUNT + lane;
      // 2^−evidence is an integer power of 2 times a cubic, with a relative error of 1e-4.
      FloatVector exponent = FloatVector.fromArray(SPECIES, evidence, offset + lane).neg();
      exponent = exponent.blend(MIN_EXPONENT, exponent.lt(MIN_EXPONENT));
      FloatVector integerPart = exponent.add(ROUNDING_BIAS);
      FloatVector x = exponent.sub(integerPart.sub(ROUNDING_BIAS));
      FloatVector power =
          x.mul(0.05517166f)
              .add(0.24261113f)
              .mul(x)
              .add(0.693261f)
              .mul(x)
              .add(0.99992807f)
              .reinterpretAsInts()
              .add(integerPart.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23))
              .reinterpretAsFloats();
      FloatVector probability =
          FloatVector.broadcast(SPECIES, 1f)
              .div(power.mul(FloatVector.fromArray(SPECIES, nullOdds, offset + lane)).add(1f));
      probability =
          probability.blend(
              FloatVector.zero(SPECIES),
              probability.lt(FloatVector.fromArray(SPECIES, prior.sparsityThresholds, lane)));
      FloatVector.fromArray(SPECIES, probabilitySums, sumOffset)
          .add(probability)
          .intoArray(probabilitySums, sumOffset);
      probability
          .fma(
              FloatVector.fromArray(SPECIES, means, offset + lane),
              FloatVector.fromArray(SPECIES, posteriorMeanSums, sumOffset))
          .intoArray(posteriorMeanSums, sumOffset);
    }
  }
}
