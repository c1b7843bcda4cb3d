package org.cpgscore.regression;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.TriangularSolver;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Statistics;

/**
 * The design matrix of a linear model, intercept first, factorised as X = QR with orthonormal Q.
 * Fits use Q, so their precision depends on neither the units nor the collinearity of the columns.
 */
public final class DesignMatrix implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_LISTED_TERMS = 12;

  /**
   * A term that contributes less than this fraction of a redundant term's SD is not reported as
   * collinear with it.
   */
  private static final double MIN_COLLINEAR_CONTRIBUTION = 1e-6;

  private final int sampleCount;

  /** The columns of R. */
  private final double[][] triangularColumns;

  /** The columns of Q, zero-padded as {@link RegressionKernels} requires. */
  private final double[][] columns;

  private DesignMatrix(int sampleCount, List<double[]> rawColumns, OrthonormalBasis basis) {
    this.sampleCount = sampleCount;
    triangularColumns = rawColumns.stream().map(basis::computeCoordinates).toArray(double[][]::new);
    List<double[]> vectors = basis.getVectors();
    columns =
        new double[RegressionKernels.padTermCount(rawColumns.size())]
            [RegressionKernels.padLength(sampleCount)];
    for (int k = 0; k < vectors.size(); k++) {
      System.arraycopy(vectors.get(k), 0, columns[k], 0, sampleCount);
    }
  }

  /**
   * Returns the design of an intercept and {@code terms}.
   *
   * @throws InputException if a term is a linear combination of the preceding terms, or the model
   *     has no residual degrees of freedom
   */
  public static DesignMatrix createWithIntercept(List<NumericVariable> terms, int sampleCount) {
    requireEnoughSamples(terms.size() + 1, sampleCount);
    List<double[]> rawColumns =
        Stream.concat(
                Stream.of(OrthonormalBasis.createInterceptColumn(sampleCount)),
                terms.stream().map(NumericVariable::values))
            .toList();
    OrthonormalBasis basis = OrthonormalBasis.orthonormaliseColumns(rawColumns);
    if (!basis.getRedundantIndices().isEmpty()) {
      throw createCollinearityException(
          terms.subList(0, basis.getRedundantIndices().getFirst()), sampleCount);
    }
    return new DesignMatrix(sampleCount, rawColumns, basis);
  }

  /**
   * Returns the design of an EWAS: the intercept, {@code covariates}, and {@code trait} as the last
   * term, which is the one tested.
   */
  public static DesignMatrix createWithTestedTerm(
      NumericVariable trait, List<NumericVariable> covariates) {
    return createWithIntercept(
        Stream.concat(covariates.stream(), Stream.of(trait)).toList(), trait.values().length);
  }

  /**
   * Throws {@link InputException} unless {@code sampleCount} exceeds {@code termCount}, which
   * includes the intercept.
   */
  public static void requireEnoughSamples(int termCount, int sampleCount) {
    if (termCount >= sampleCount) {
      throw InputException.of(
          "The model has %s (including the intercept and the indicators of categorical variables)"
              + " but only %s. It requires more samples than terms: remove covariates or add"
              + " samples.",
          Messages.formatCount(termCount, "term"), Messages.formatCount(sampleCount, "sample"));
    }
  }

  /**
   * Returns the error for the last of {@code terms}, naming the terms that it is collinear with.
   */
  private static InputException createCollinearityException(
      List<NumericVariable> terms, int sampleCount) {
    NumericVariable redundantTerm = terms.getLast();
    List<NumericVariable> precedingTerms = terms.subList(0, terms.size() - 1);
    if (precedingTerms.stream().anyMatch(term -> term.name().equals(redundantTerm.name()))) {
      return InputException.of(
          "Variable %s is specified more than once in the model. Use it in only one role.",
          Messages.quote(redundantTerm.name()));
    }
    DesignMatrix design = createWithIntercept(precedingTerms, sampleCount);
    double[] values =
        Arrays.copyOf(redundantTerm.values(), RegressionKernels.padLength(sampleCount));
    double[] coefficients =
        design.computeCoefficients(
            Arrays.stream(design.columns).mapToDouble(q -> VectorKernels.dot(q, values)).toArray());
    double sd = Statistics.sd(redundantTerm.values());
    List<String> collinearNames =
        IntStream.range(0, precedingTerms.size())
            .filter(k ->
                Math.abs(coefficients[k + 1]) * Statistics.sd(precedingTerms.get(k).values())
                    > MIN_COLLINEAR_CONTRIBUTION * sd)
            .mapToObj(k -> precedingTerms.get(k).name())
            .toList();
    if (collinearNames.isEmpty()
        || !Statistics.hasVariance(Statistics.mean(redundantTerm.values()), sd)) {
      return InputException.of(
          "Variable %s is constant or nearly constant across all %s, so its effect is not"
              + " estimable. Remove it from the model, or use samples in which it varies.",
          Messages.quote(redundantTerm.name()), Messages.formatCount(sampleCount, "sample"));
    }
    return InputException.of(
        "Variable %s is confounded with %s: the variables are perfectly collinear, so their effects"
            + " are not separately estimable. Remove one of them from the model.",
        Messages.quote(redundantTerm.name()),
        Messages.formatList(collinearNames, MAX_LISTED_TERMS));
  }

  public int getSampleCount() {
    return sampleCount;
  }

  /** Returns the number of columns, including the intercept. */
  int getTermCount() {
    return triangularColumns.length;
  }

  double[][] getOrthonormalColumns() {
    return columns;
  }

  /** Returns the factor that converts the last coordinate on Q to the last term's coefficient. */
  double getLastCoefficientScale() {
    return 1 / triangularColumns[getTermCount() - 1][getTermCount() - 1];
  }

  /** Returns the coefficients of the terms, intercept first, for {@code coordinates} on Q. */
  double[] computeCoefficients(double[] coordinates) {
    double[] coefficients = Arrays.copyOf(coordinates, getTermCount());
    TriangularSolver.backSubstitute(triangularColumns, coefficients);
    return coefficients;
  }
}
