package org.cpgscore.preprocess;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.regression.RowRegression;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;

/**
 * Parametric ComBat (Johnson, Li and Rabinovic 2007). It removes each batch's location and scale
 * effects from each probe, after shrinking them towards that batch's distribution over all probes.
 * One pass estimates the priors; rows are then corrected lazily as they are read, so the result is
 * not stored in memory.
 */
public final class ComBat {
  private static final int BLOCK_SIZE = 2048;
  private static final int MIN_PROBE_COUNT = 2;
  private static final int MAX_ITERATIONS = 200;
  private static final double TOLERANCE = 1e-8;

  /**
   * The result of a batch correction.
   *
   * @param unchangedProbeCount the number of probes left uncorrected because they are constant
   *     within a batch
   */
  public record Result(MethylationMatrix matrix, int unchangedProbeCount) {}

  /** Accumulates the count, sum and sum of squares of the non-NaN values added. */
  private static final class Moments {
    private double count;
    private double sum;
    private double sumOfSquares;

    void addValue(double value) {
      if (!Double.isNaN(value)) {
        count++;
        sum += value;
        sumOfSquares += value * value;
      }
    }

    void addAll(Moments other) {
      count += other.count;
      sum += other.sum;
      sumOfSquares += other.sumOfSquares;
    }

    double getMean() {
      return sum / count;
    }

    double getVariance() {
      return Math.max(0, sumOfSquares - sum * getMean()) / (count - 1);
    }
  }

  /**
   * The moments, over all probes, of one batch's estimates: {@code location} defines the normal
   * prior of γ, and {@code scale} the inverse gamma prior of δ².
   */
  private record BatchPrior(Moments location, Moments scale) {
    BatchPrior() {
      this(new Moments(), new Moments());
    }
  }

  private final MethylationMatrix matrix;
  private final int[][] sampleIndicesByBatch;
  private final DesignMatrix design;
  private final boolean hasMissingValues;
  private final ThreadLocal<ProbeModel> probeModels = ThreadLocal.withInitial(ProbeModel::new);

  private ComBat(
      MethylationMatrix matrix, CategoricalVariable batch, List<NumericVariable> retainedTerms) {
    this.matrix = matrix;
    sampleIndicesByBatch = batch.getSampleIndicesByLevel();
    design =
        DesignMatrix.createWithIntercept(
            Stream.concat(batch.createIndicators().stream(), retainedTerms.stream()).toList(),
            matrix.getSampleCount());
    float[] row = new float[matrix.getSampleCount()];
    hasMissingValues =
        IntStream.range(0, matrix.getProbeCount())
            .anyMatch(probeIndex -> {
              matrix.readRow(probeIndex, row, 0);
              return Double.isNaN(VectorKernels.dot(row, 0, row, 0, row.length));
            });
  }

  /**
   * Removes the batch effects from {@code matrix}.
   *
   * @param batch the batch of each sample
   * @param retainedTerms terms that are fitted jointly with the batches, and whose effects are
   *     preserved
   */
  public static Result correctBatches(
      MethylationMatrix matrix,
      CategoricalVariable batch,
      List<NumericVariable> retainedTerms,
      ParallelExecutor executor) {
    if (batch.levels().size() < 2) {
      throw InputException.of(
          "ComBat requires at least 2 batches, but column %s has %s. Set %s to a column with 2 or"
              + " more levels.",
          Messages.quote(batch.name()),
          Messages.formatCount(batch.levels().size(), "level"),
          Parameter.BATCH);
    }
    if (matrix.getProbeCount() < MIN_PROBE_COUNT) {
      throw InputException.of(
          "ComBat requires at least %d probes to estimate its priors, but %s has %s. Set %s to a"
              + " matrix with more probes.",
          MIN_PROBE_COUNT,
          matrix.name(),
          Messages.formatCount(matrix.getProbeCount(), "probe"),
          Parameter.METHYLATION);
    }
    DesignMatrix.requireEnoughSamples(
        batch.levels().size() + retainedTerms.size(), matrix.getSampleCount());
    return new ComBat(matrix, batch, retainedTerms).correctBatches(executor);
  }

  private Result correctBatches(ParallelExecutor executor) {
    boolean[] correctable = new boolean[matrix.getProbeCount()];
    List<BatchPrior> priors =
        Stream.generate(BatchPrior::new).limit(sampleIndicesByBatch.length).toList();
    for (List<BatchPrior> blockPriors :
        executor.map(
            Math.ceilDiv(correctable.length, BLOCK_SIZE),
            b -> estimateBlockPriors(b, correctable))) {
      for (int b = 0; b < sampleIndicesByBatch.length; b++) {
        priors.get(b).location.addAll(blockPriors.get(b).location);
        priors.get(b).scale.addAll(blockPriors.get(b).scale);
      }
    }
    MethylationMatrix corrected =
        matrix.withRowSource((probeIndex, row, offset) -> {
          matrix.readRow(probeIndex, row, offset);
          ProbeModel model = probeModels.get();
          if (model.fitRow(row, offset)) {
            for (int b = 0; b < sampleIndicesByBatch.length; b++) {
              model.correctBatch(b, priors.get(b), row, offset);
            }
          }
        });
    return new Result(corrected, Indices.filter(correctable.length, i -> !correctable[i]).length);
  }

  private List<BatchPrior> estimateBlockPriors(int blockIndex, boolean[] correctable) {
    List<BatchPrior> priors =
        Stream.generate(BatchPrior::new).limit(sampleIndicesByBatch.length).toList();
    ProbeModel model = probeModels.get();
    float[] row = new float[matrix.getSampleCount()];
    for (int i = blockIndex * BLOCK_SIZE;
        i < Math.min(correctable.length, (blockIndex + 1) * BLOCK_SIZE);
        i++) {
      matrix.readRow(i, row, 0);
      correctable[i] = model.fitRow(row, 0);
      for (int b = 0; correctable[i] && b < sampleIndicesByBatch.length; b++) {
        priors.get(b).location.addValue(model.location[b]);
        priors.get(b).scale.addValue(model.sumOfSquares[b] / Math.max(0, model.count[b] - 1));
      }
    }
    return priors;
  }

  /** The per-batch estimates of one probe before shrinkage, in units of its pooled SD. */
  private final class ProbeModel {
    private final RowRegression regression = new RowRegression(design);
    private final int[] count = new int[sampleIndicesByBatch.length];
    private final double[] location = new double[sampleIndicesByBatch.length];
    private final double[] sumOfSquares = new double[sampleIndicesByBatch.length];
    private double[] residuals = {};
    private double pooledSd;

    /**
     * Fits the values of {@code row} from {@code offset}. Returns false if the probe is constant
     * within a batch, whose scale is then not estimable.
     */
    boolean fitRow(float[] row, int offset) {
      regression.fitRow(row, offset);
      residuals = regression.updateResiduals();
      double[] coefficients = regression.getCoefficients();
      double grandMean = 0;
      double totalSumOfSquares = 0;
      for (int b = 0; b < sampleIndicesByBatch.length; b++) {
        if (!summariseBatch(b, row, offset)) {
          return false;
        }
        location[b] = b == 0 ? 0 : coefficients[b];
        grandMean += count[b] > 0 ? sampleIndicesByBatch[b].length * location[b] : 0;
        totalSumOfSquares += sumOfSquares[b];
      }
      grandMean /= countSamplesInObservedBatches();
      // The paper divides by n. So does sva, except that it uses n − 1 if any value is missing.
      pooledSd =
          Math.sqrt(
              totalSumOfSquares / (regression.getObservedCount() - (hasMissingValues ? 1 : 0)));
      for (int b = 0; b < sampleIndicesByBatch.length; b++) {
        location[b] = count[b] > 0 ? (location[b] - grandMean) / pooledSd : Double.NaN;
        sumOfSquares[b] = count[b] > 1 ? sumOfSquares[b] / (pooledSd * pooledSd) : 0;
      }
      return regression.getDegreesOfFreedom() > 0 && pooledSd > 0;
    }

    private int countSamplesInObservedBatches() {
      int sampleCount = 0;
      for (int b = 0; b < sampleIndicesByBatch.length; b++) {
        sampleCount += count[b] > 0 ? sampleIndicesByBatch[b].length : 0;
      }
      return sampleCount;
    }

    private boolean summariseBatch(int batchIndex, float[] row, int offset) {
      int observedCount = 0;
      double sum = 0;
      float previous = Float.NaN;
      boolean varies = false;
      for (int sampleIndex : sampleIndicesByBatch[batchIndex]) {
        float value = row[offset + sampleIndex];
        if (!Float.isNaN(value)) {
          varies |= observedCount > 0 && value != previous;
          previous = value;
          observedCount++;
          sum += residuals[sampleIndex] * residuals[sampleIndex];
        }
      }
      count[batchIndex] = observedCount;
      sumOfSquares[batchIndex] = sum;
      return varies || observedCount < 2;
    }

    /**
     * Iterates the conditional posterior means of γ and δ² to convergence, and removes both effects
     * from the samples of batch {@code batchIndex}.
     */
    void correctBatch(int batchIndex, BatchPrior prior, float[] row, int offset) {
      int n = count[batchIndex];
      double dataWeight = n * prior.location.getVariance();
      double deviation = location[batchIndex] - prior.location.getMean();
      double priorScale = prior.scale.getMean();
      // 2 × (shape − 1) of the inverse gamma prior: its weight as a number of observations.
      double priorSampleSize =
          2 + 2 * priorScale * priorScale / Math.max(prior.scale.getVariance(), TOLERANCE);
      double scale = 1;
      double unremovedLocation = deviation / (dataWeight + 1);
      // A singleton batch has no prior for δ², so its scale remains 1.
      for (int iteration = 0;
          iteration < MAX_ITERATIONS && prior.scale.count >= MIN_PROBE_COUNT;
          iteration++) {
        double nextScale =
            (sumOfSquares[batchIndex]
                    + n * unremovedLocation * unremovedLocation
                    + priorSampleSize * priorScale)
                / (n + priorSampleSize);
        boolean converged = Math.abs(nextScale - scale) < TOLERANCE * nextScale;
        scale = nextScale;
        unremovedLocation = deviation * scale / (dataWeight + scale);
        if (converged) {
          break;
        }
      }
      double scaleFactor = 1 / Math.sqrt(scale);
      double shift =
          pooledSd
              * ((Double.isNaN(unremovedLocation) ? 0 : unremovedLocation) * scaleFactor
                  - location[batchIndex]);
      for (int sampleIndex : sampleIndicesByBatch[batchIndex]) {
        row[offset + sampleIndex] += (float) (shift + (scaleFactor - 1) * residuals[sampleIndex]);
      }
    }
  }
}
