package org.cpgscore.preprocess;

import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.regression.RowRegression;

/** Regresses terms out of every probe. Rows are adjusted lazily, as they are read. */
public final class Residualizer {
  private Residualizer() {}

  /**
   * Returns a view of {@code matrix} without the fitted effects of {@code removedTerms}.
   *
   * @param retainedTerms terms that are fitted jointly with {@code removedTerms}, but whose effects
   *     are not subtracted
   * @param keepMeans whether each probe retains its mean; otherwise the mean becomes 0
   */
  public static MethylationMatrix residualise(
      MethylationMatrix matrix,
      List<NumericVariable> removedTerms,
      List<NumericVariable> retainedTerms,
      boolean keepMeans) {
    int sampleCount = matrix.getSampleCount();
    DesignMatrix design =
        DesignMatrix.createWithIntercept(
            Stream.concat(removedTerms.stream(), retainedTerms.stream()).toList(), sampleCount);
    ThreadLocal<RowRegression> regressions =
        ThreadLocal.withInitial(() -> new RowRegression(design));
    return matrix.withRowSource((probeIndex, row, offset) -> {
      matrix.readRow(probeIndex, row, offset);
      RowRegression regression = regressions.get();
      regression.fitRow(row, offset);
      double[] residuals = regression.updateResiduals();
      if (!retainedTerms.isEmpty()) {
        double[] coefficients = regression.getCoefficients();
        for (int k = 0; k < retainedTerms.size(); k++) {
          double coefficient = coefficients[1 + removedTerms.size() + k];
          double[] values = retainedTerms.get(k).values();
          for (int i = 0; i < sampleCount; i++) {
            residuals[i] += coefficient * values[i];
          }
        }
      }
      replaceObservedValues(row, offset, residuals, sampleCount, keepMeans);
    });
  }

  /**
   * Replaces the non-missing values of {@code row} with {@code residuals}, centred on the original
   * mean if {@code keepMean}, and otherwise on 0.
   */
  private static void replaceObservedValues(
      float[] row, int offset, double[] residuals, int sampleCount, boolean keepMean) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < sampleCount; i++) {
      if (!Float.isNaN(row[offset + i])) {
        sum += (keepMean ? row[offset + i] : 0) - residuals[i];
        count++;
      }
    }
    double meanShift = sum / count;
    for (int i = 0; i < sampleCount; i++) {
      if (!Float.isNaN(row[offset + i])) {
        row[offset + i] = (float) (residuals[i] + meanShift);
      }
    }
  }
}
