package org.cpgscore.workflow.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.io.InputSource;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.outcome.OutcomeColumns;
import org.cpgscore.outcome.OutcomeFactory;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** Builds the terms of each probe's regression from phenotypes, cell fractions and the matrix. */
public final class CovariateModelLoader {
  /** Unconstrained estimates of cell fractions may lie this far outside [0, 1]. */
  private static final double FRACTION_MARGIN = 0.25;

  /** The rounding error of a fraction that is written with two decimals. */
  private static final double FRACTION_ROUNDING_ERROR = 0.005;

  private CovariateModelLoader() {}

  /**
   * Reads the files, joins them to {@code sampleIds} and drops the incomplete cases.
   *
   * @param requiredColumns columns that are not covariates, but in which every retained sample must
   *     have a value
   */
  public static CovariateModel loadModel(
      ModelOptions options, List<String> sampleIds, List<String> requiredColumns, RunLog log) {
    AlignedPhenotypes phenotypes =
        PhenotypeLoader.alignPhenotypes(options.phenotypes(), sampleIds, log);
    Optional<Outcome> outcome =
        options
            .phenotypes()
            .trait()
            .map(trait ->
                OutcomeFactory.createOutcome(
                    phenotypes,
                    new OutcomeColumns(
                        trait,
                        options.phenotypes().caseLevel(),
                        options.phenotypes().controlLevel(),
                        List.of(),
                        Optional.empty()),
                    log));
    List<NumericVariable> fractions =
        options.cells().map(file -> readCellFractions(file, sampleIds, log)).orElse(List.of());
    List<String> covariateColumns = options.listCovariateColumns(requiredColumns);
    int[] sampleIndices =
        outcome.map(Outcome::getSampleIndices).orElseGet(phenotypes::getSelectedIndices);
    for (String column :
        Stream.concat(covariateColumns.stream(), requiredColumns.stream()).toList()) {
      sampleIndices =
          OutcomeFactory.dropSamplesWithMissingValue(phenotypes, column, sampleIndices, log);
      if (sampleIndices.length == 0) {
        throw InputException.of(
            "None of the remaining samples has a value for %s.", Messages.quote(column));
      }
    }
    for (NumericVariable cellType : fractions) {
      sampleIndices =
          dropSamplesWithMissingValue(
              sampleIndices, i -> !Double.isNaN(cellType.values()[i]), "cell fractions", log);
    }
    int[] completeCases = sampleIndices;
    List<NumericVariable> covariates = new ArrayList<>();
    for (String column : covariateColumns) {
      covariates.addAll(createTerms(options, phenotypes, column, completeCases));
      phenotypes.logColumn(
          "Covariate", column, isCategorical(options, phenotypes, column), completeCases, log);
    }
    covariates.addAll(selectIndependentCellTypes(fractions, completeCases));
    DesignMatrix.requireEnoughSamples(
        1 + covariates.size() + options.componentCount(), completeCases.length);
    return new CovariateModel(
        phenotypes,
        completeCases,
        outcome.map(trait -> createTraitTerm(trait, completeCases)),
        outcome.map(trait -> trait instanceof BinaryOutcome binary ? binary.caseLevel() : null),
        covariates);
  }

  /** Returns the design columns of the phenotype {@code column} for {@code sampleIndices}. */
  public static List<NumericVariable> createTerms(
      ModelOptions options, AlignedPhenotypes phenotypes, String column, int[] sampleIndices) {
    if (!isCategorical(options, phenotypes, column)) {
      return phenotypes.createDesignColumns(List.of(column), sampleIndices);
    }
    CategoricalVariable variable =
        phenotypes.getCategoricalVariable(column).selectSamples(sampleIndices);
    int levelCount = variable.levels().size();
    if (levelCount < 2 || levelCount + 1 >= sampleIndices.length) {
      throw InputException.of(
          "Column %s has %s among %s, so its effect cannot be estimated. Remove it from the model.",
          Messages.quote(column),
          Messages.formatCount(levelCount, "distinct value"),
          Messages.formatCount(sampleIndices.length, "sample"));
    }
    return isDeclaredCategorical(options, column)
        ? variable.createIndicators()
        : phenotypes.createDesignColumns(List.of(column), sampleIndices);
  }

  private static boolean isCategorical(
      ModelOptions options, AlignedPhenotypes phenotypes, String column) {
    return isDeclaredCategorical(options, column) || phenotypes.isCategoricalTerm(column);
  }

  private static boolean isDeclaredCategorical(ModelOptions options, String column) {
    return options.categorical().contains(column)
        || options.phenotypes().group().equals(Optional.of(column));
  }

  /**
   * Returns the first {@code componentCount} principal components of the centred probes, as terms
   * named {@code namePrefix} followed by the component's number.
   */
  public static List<NumericVariable> computeComponentTerms(
      MethylationMatrix matrix, int componentCount, String namePrefix, ExecutionContext context) {
    if (componentCount == 0) {
      return List.of();
    }
    // RESIDUAL imposes no range: the values were validated on reading, and may since be
    // transformed.
    Cohort cohort = Cohort.computeMoments(matrix, Scale.RESIDUAL, context.executor());
    PrincipalComponents components =
        PrincipalComponents.computeComponents(
            cohort, PrincipalComponents.Options.of(componentCount, false), context);
    if (components.getComponentCount() < componentCount) {
      throw InputException.of(
          "%s has only %s, but %d were requested. Request fewer components.",
          matrix.name(),
          Messages.formatCount(components.getComponentCount(), "principal component"),
          componentCount);
    }
    return IntStream.range(0, componentCount)
        .mapToObj(k -> new NumericVariable(namePrefix + (k + 1), components.computeScores(k)))
        .toList();
  }

  private static int[] dropSamplesWithMissingValue(
      int[] sampleIndices, IntPredicate hasValue, String variableName, RunLog log) {
    int[] retained = Arrays.stream(sampleIndices).filter(hasValue).toArray();
    if (retained.length == 0) {
      throw InputException.of("None of the remaining samples has a value for %s.", variableName);
    }
    if (retained.length < sampleIndices.length) {
      log.addNote(
          "Excluded %s with no value for %s.",
          Messages.formatCount(sampleIndices.length - retained.length, "sample"), variableName);
      log.recordInterpretation(
          "Samples without " + variableName,
          "dropped %,d of %,d",
          sampleIndices.length - retained.length,
          sampleIndices.length);
    }
    return retained;
  }

  private static NumericVariable createTraitTerm(Outcome outcome, int[] sampleIndices) {
    double[] response = outcome.getWorkingResponse();
    return new NumericVariable(
        outcome.trait(),
        Arrays.stream(sampleIndices)
            .mapToDouble(i -> response[Arrays.binarySearch(outcome.getSampleIndices(), i)])
            .toArray());
  }

  private static List<NumericVariable> readCellFractions(
      InputSource file, List<String> sampleIds, RunLog log) {
    AlignedPhenotypes table =
        PhenotypeLoader.alignPhenotypes(
            PhenotypeOptions.of(List.of(file), Optional.empty()), sampleIds, log);
    List<NumericVariable> cellTypes =
        table.getColumnNames().stream()
            .filter(column -> !table.isIdColumn(column) && table.isNumeric(column))
            .map(column -> new NumericVariable(column, table.getNumericValues(column)))
            .filter(cellType ->
                Arrays.stream(cellType.values())
                    .noneMatch(value -> Math.abs(value - 0.5) > 0.5 + FRACTION_MARGIN))
            .toList();
    if (cellTypes.isEmpty()) {
      throw InputException.of(
          "%s has no column of fractions between 0 and 1, which %s requires.",
          file.getName(), Parameter.CELLS);
    }
    return cellTypes;
  }

  /** Drops the constant cell types and, if the fractions sum to 1, the most abundant one. */
  private static List<NumericVariable> selectIndependentCellTypes(
      List<NumericVariable> fractions, int[] sampleIndices) {
    List<NumericVariable> cellTypes =
        fractions.stream()
            .map(type ->
                new NumericVariable(type.name(), Indices.gather(type.values(), sampleIndices)))
            .filter(type ->
                Statistics.hasVariance(
                    Statistics.mean(type.values()), Statistics.sd(type.values())))
            .sorted(Comparator.comparingDouble(type -> Statistics.mean(type.values())))
            .toList();
    double[] totals = new double[sampleIndices.length];
    cellTypes.forEach(type -> VectorKernels.addScaled(1, type.values(), totals));
    boolean sumsToOne =
        Arrays.stream(totals)
            .allMatch(total -> Math.abs(total - 1) <= FRACTION_ROUNDING_ERROR * cellTypes.size());
    return sumsToOne ? cellTypes.subList(0, cellTypes.size() - 1) : cellTypes;
  }
}
