package org.cpgscore.workflow.input;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.table.CellText;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Marks the columns that an adjustment protected, and rejects them as the trait of an analysis. */
public final class TraitLeakage {
  /** A model that averages over many probes detects even a slight imbalance. */
  private static final double MAX_BALANCED_R2 = 1e-3;

  /** A median split of a normal variable has an R² of 0.64 with it. */
  private static final double MIN_RECODED_R2 = 0.5;

  private static final int MAX_LEVELS = 20;

  private TraitLeakage() {}

  /**
   * Returns whether {@code protectedTerms} are orthogonal to {@code removedTerms}, in which case
   * protecting them does not change what is removed.
   */
  public static boolean isBalanced(
      List<NumericVariable> protectedTerms, List<NumericVariable> removedTerms) {
    List<double[]> predictors = removedTerms.stream().map(NumericVariable::values).toList();
    return protectedTerms.stream()
        .allMatch(term -> computeR2(term.values(), predictors) <= MAX_BALANCED_R2);
  }

  /**
   * Returns the marks of a column or trait, for a matrix of the samples at {@code sampleIndices}.
   */
  public static List<ProtectedColumn> createMarks(
      AlignedPhenotypes phenotypes, String trait, int[] sampleIndices) {
    return findColumns(phenotypes, trait).stream()
        .map(column ->
            new ProtectedColumn(
                CellText.normaliseName(column), computeDigest(phenotypes, column, sampleIndices)))
        .toList();
  }

  /**
   * Throws an {@link InputException} if the trait of {@code options} was protected when {@code
   * matrix} was adjusted: it has the name or the digest of a protected column, or is largely
   * determined by one that is not a covariate.
   *
   * @param matrix the matrix as read, before any sample is excluded
   */
  public static void requireUnprotectedTrait(MethylationMatrix matrix, PhenotypeOptions options) {
    if (matrix.protectedColumns().isEmpty() || options.trait().isEmpty()) {
      return;
    }
    AlignedPhenotypes phenotypes =
        AlignedPhenotypes.join(
            options.files().stream().map(PhenotypeReader::readPhenotypes).toList(),
            matrix.sampleIds(),
            new AlignedPhenotypes.Options(
                options.idColumn(), options.coding(), List.of(), List.of(), Optional.empty()),
            RunLog.createSilent());
    List<String> covariates = options.covariates().stream().map(CellText::normaliseName).toList();
    for (String column : findColumns(phenotypes, options.trait().get())) {
      int digest = computeDigest(phenotypes, column, Indices.range(matrix.getSampleCount()));
      for (ProtectedColumn mark : matrix.protectedColumns()) {
        if (mark.name().equals(CellText.normaliseName(column))
            || mark.digest() == digest
            || (!covariates.contains(mark.name()) && isRecoded(phenotypes, column, mark))) {
          throw InputException.of(
              "%s was adjusted with column %s protected (%s or %s), which inflates every"
                  + " association with trait %s. Adjust the original matrix without protecting that"
                  + " column, or analyse the original matrix with the batch in %s.",
              matrix.name(),
              Messages.quote(mark.name()),
              Parameter.KEEP,
              Parameter.TRAIT,
              Messages.quote(column),
              Parameter.COVARIATES);
        }
      }
    }
  }

  /** Returns the column named {@code trait}, or else the columns of a compound trait. */
  private static List<String> findColumns(AlignedPhenotypes phenotypes, String trait) {
    List<String> names = phenotypes.getColumnNames();
    if (names.contains(trait)) {
      return List.of(trait);
    }
    List<String> parts = new ArrayList<>(List.of(trait.split("[,:()]", -1)));
    parts.add(trait);
    parts.replaceAll(CellText::normaliseName);
    return names.stream()
        .filter(name -> !name.isEmpty() && parts.contains(CellText.normaliseName(name)))
        .toList();
  }

  private static boolean isRecoded(
      AlignedPhenotypes phenotypes, String column, ProtectedColumn mark) {
    double[] trait = encodeValues(phenotypes, column);
    for (String original : findColumns(phenotypes, mark.name())) {
      double[] values = encodeValues(phenotypes, original);
      int[] complete = Indices.filter(trait.length, i -> !Double.isNaN(trait[i] + values[i]));
      double[] predictor = Indices.gather(values, complete);
      double[] levels = Arrays.stream(predictor).distinct().toArray();
      List<double[]> predictors =
          levels.length > Math.min(MAX_LEVELS, complete.length / 10)
              ? List.of(predictor)
              : Arrays.stream(levels)
                  .mapToObj(
                      level -> Arrays.stream(predictor).map(v -> v == level ? 1 : 0).toArray())
                  .toList();
      if (computeR2(Indices.gather(trait, complete), predictors) >= MIN_RECODED_R2) {
        return true;
      }
    }
    return false;
  }

  /** Returns the numbers or level codes of {@code column}, with NaN for missing values. */
  private static double[] encodeValues(AlignedPhenotypes phenotypes, String column) {
    return phenotypes.isNumeric(column)
        ? phenotypes.getNumbersOrNaN(column)
        : Arrays.stream(phenotypes.getCategoricalVariable(column).codes())
            .mapToDouble(code -> code < 0 ? Double.NaN : code)
            .toArray();
  }

  /**
   * Hashes which samples have equal values and, for a continuous column, the direction of change
   * between samples in ID order. Relabelling and monotonic transforms do not change the result, and
   * its 16 bits are too few to encode the values.
   */
  private static int computeDigest(
      AlignedPhenotypes phenotypes, String column, int[] sampleIndices) {
    double[] allValues = encodeValues(phenotypes, column);
    double[] values =
        IntStream.of(sampleIndices)
            .boxed()
            .sorted(Comparator.comparing(phenotypes.getSampleIds()::get))
            .mapToDouble(sample -> allValues[sample])
            .toArray();
    boolean isContinuous =
        phenotypes.isNumeric(column)
            && Arrays.stream(values).distinct().count() > Math.min(MAX_LEVELS, values.length / 2);
    Map<Double, Integer> labels = new HashMap<>();
    ByteBuffer pattern = ByteBuffer.allocate(values.length * (Integer.BYTES + 1));
    int orientation = 0;
    for (int i = 0; i < values.length; i++) {
      int direction = isContinuous && i > 0 ? Double.compare(values[i], values[i - 1]) : 0;
      orientation = orientation == 0 ? direction : orientation;
      pattern
          .putInt(labels.computeIfAbsent(values[i], _ -> labels.size()))
          .put((byte) (direction * orientation));
    }
    CRC32 checksum = new CRC32();
    checksum.update(pattern.array());
    return (int) (checksum.getValue() & 0xffff);
  }

  private static double computeR2(double[] response, List<double[]> predictors) {
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            List.of(OrthonormalBasis.createInterceptColumn(response.length)));
    double[] centred = basis.computeResidual(response);
    basis.addColumns(predictors);
    double[] residual = basis.computeResidual(centred);
    return 1 - VectorKernels.dot(residual, residual) / VectorKernels.dot(centred, centred);
  }
}
