package org.cpgscore.outcome;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Selects the complete cases of a phenotype table and determines the type of their outcome. */
public final class OutcomeFactory {

  private static final int MIN_SAMPLE_COUNT = 3;

  private OutcomeFactory() {}

  /** Creates the outcome that {@code columns} define, and logs the samples that are excluded. */
  public static Outcome createOutcome(
      AlignedPhenotypes phenotypes, OutcomeColumns columns, RunLog log) {
    String trait = columns.trait();
    if (columns.covariates().contains(trait) || columns.group().equals(Optional.of(trait))) {
      throw InputException.of(
          "Column %s is the trait, so it cannot also be a covariate or the group. Remove it from"
              + " %s and %s.",
          Messages.quote(trait), Parameter.COVARIATES, Parameter.GROUP);
    }
    int[] sampleIndices = findCompleteCases(phenotypes, columns, log);
    Optional<CaseDefinition> definition = defineCases(phenotypes, columns, sampleIndices);
    if (definition.isPresent()) {
      sampleIndices = dropOtherLevels(phenotypes, trait, definition.get(), sampleIndices, log);
    }
    return createOutcome(phenotypes, columns, definition, sampleIndices, log);
  }

  private static Outcome createOutcome(
      AlignedPhenotypes phenotypes,
      OutcomeColumns columns,
      Optional<CaseDefinition> definition,
      int[] sampleIndices,
      RunLog log) {
    String trait = columns.trait();
    log.recordCount("Samples with complete phenotypes", sampleIndices.length);
    CompleteCases completeCases =
        new CompleteCases(
            sampleIndices,
            phenotypes.createDesignColumns(columns.covariates(), sampleIndices),
            columns
                .group()
                .map(name -> phenotypes.getCategoricalVariable(name).selectSamples(sampleIndices)));
    Outcome outcome =
        definition.isPresent()
            ? createBinaryOutcome(
                getLevels(phenotypes, trait), trait, definition.get(), completeCases)
            : new ContinuousOutcome(
                trait,
                Indices.gather(phenotypes.getNumericValues(trait), sampleIndices),
                completeCases);
    if (Arrays.stream(outcome.getWorkingResponse()).distinct().count() < 2) {
      throw InputException.of(
          "Trait %s is constant in the %d samples with complete phenotypes. Set %s to a column that"
              + " varies.",
          Messages.quote(trait), sampleIndices.length, Parameter.TRAIT);
    }
    String description = phenotypes.describeColumn(trait, definition.isPresent(), sampleIndices);
    if (outcome instanceof BinaryOutcome binary) {
      log.recordCount("Cases", binary.countCases());
      description +=
          Messages.format(
              "; cases: %s (%,d); controls: %,d",
              Messages.quote(binary.caseLevel()),
              binary.countCases(),
              sampleIndices.length - binary.countCases());
    }
    log.recordInterpretation("Trait " + Messages.quote(trait), "%s", description);
    for (String column : columns.covariates()) {
      phenotypes.logColumn(
          "Covariate", column, phenotypes.isCategoricalTerm(column), sampleIndices, log);
    }
    columns
        .group()
        .ifPresent(column -> phenotypes.logColumn("Group", column, true, sampleIndices, log));
    return outcome;
  }

  /** Returns the {@code sampleIndices} that have a value, and logs the number of the others. */
  public static int[] dropSamplesWithMissingValue(
      AlignedPhenotypes phenotypes, String column, int[] sampleIndices, RunLog log) {
    boolean[] hasValue = phenotypes.getPresenceMask(column);
    int[] retained = Arrays.stream(sampleIndices).filter(sample -> hasValue[sample]).toArray();
    int excludedCount = sampleIndices.length - retained.length;
    if (excludedCount > 0) {
      long unmatchedCount = Arrays.stream(sampleIndices).filter(i -> !phenotypes.hasRow(i)).count();
      log.recordCount("Samples excluded for missing " + column, excludedCount);
      log.addNote(
          "Excluded %s from the models because %s is missing.",
          Messages.formatCount(excludedCount, "sample"), Messages.quote(column));
      log.recordInterpretation(
          "Samples without " + Messages.quote(column),
          "dropped %,d of %,d%s",
          excludedCount,
          sampleIndices.length,
          unmatchedCount == 0
              ? ""
              : Messages.format(", of which %,d had no phenotype row", unmatchedCount));
    }
    return retained;
  }

  private static int[] findCompleteCases(
      AlignedPhenotypes phenotypes, OutcomeColumns columns, RunLog log) {
    List<String> requiredColumns = new ArrayList<>(List.of(columns.trait()));
    requiredColumns.addAll(columns.covariates());
    columns.group().ifPresent(requiredColumns::add);
    int[] sampleIndices = phenotypes.getSelectedIndices();
    for (String column : requiredColumns) {
      sampleIndices = dropSamplesWithMissingValue(phenotypes, column, sampleIndices, log);
    }
    if (sampleIndices.length < MIN_SAMPLE_COUNT) {
      throw InputException.of(
          "Only %d of the samples have values for all of %s, and at least %d are required. Check"
              + " these columns for missing values.",
          sampleIndices.length, Messages.formatList(requiredColumns, 20), MIN_SAMPLE_COUNT);
    }
    return sampleIndices;
  }

  /**
   * Returns the cases and controls of a binary trait, or empty for a continuous one. A numeric
   * trait is binary if it has two values, of which the larger is the case.
   */
  private static Optional<CaseDefinition> defineCases(
      AlignedPhenotypes phenotypes, OutcomeColumns columns, int[] sampleIndices) {
    String trait = columns.trait();
    if (columns.controlLevel().isEmpty()) {
      phenotypes.rejectAmbiguousCodes(trait);
    }
    if (phenotypes.isNumeric(trait) && columns.caseLevel().isEmpty()) {
      // Adding 0.0 turns -0.0 into 0.0, which distinct() would otherwise keep apart.
      double[] distinctValues =
          Arrays.stream(Indices.gather(phenotypes.getNumericValues(trait), sampleIndices))
              .map(value -> value + 0.0)
              .distinct()
              .sorted()
              .toArray();
      return distinctValues.length == 2
          ? Optional.of(
              new CaseDefinition(
                  List.of(formatLevel(distinctValues[1])), List.of(formatLevel(distinctValues[0]))))
          : Optional.empty();
    }
    if (phenotypes.isNumeric(trait) && columns.controlLevel().isEmpty()) {
      // Rejects a typo, which would otherwise be a control.
      phenotypes.getNumericValues(trait);
    }
    String[] levels = getLevels(phenotypes, trait);
    return Optional.of(
        CaseDefinition.resolveDefinition(
            columns,
            Arrays.stream(sampleIndices)
                .mapToObj(sample -> levels[sample])
                .distinct()
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList()));
  }

  /** Returns each sample's level of {@code trait}, or an empty string if missing. */
  private static String[] getLevels(AlignedPhenotypes phenotypes, String trait) {
    CategoricalVariable variable = phenotypes.getCategoricalVariable(trait);
    double[] numbers = phenotypes.getNumbersOrNaN(trait);
    boolean isNumeric = phenotypes.isNumeric(trait);
    String[] levels = new String[numbers.length];
    Arrays.setAll(
        levels,
        sample ->
            variable.codes()[sample] < 0
                ? ""
                : isNumeric && !Double.isNaN(numbers[sample])
                    ? formatLevel(numbers[sample])
                    : variable.levels().get(variable.codes()[sample]));
    return levels;
  }

  private static int[] dropOtherLevels(
      AlignedPhenotypes phenotypes,
      String trait,
      CaseDefinition definition,
      int[] sampleIndices,
      RunLog log) {
    String[] levels = getLevels(phenotypes, trait);
    int[] retained =
        Arrays.stream(sampleIndices).filter(i -> definition.includesLevel(levels[i])).toArray();
    if (retained.length < sampleIndices.length) {
      int excludedCount = sampleIndices.length - retained.length;
      log.recordCount("Samples excluded as neither case nor control", excludedCount);
      log.recordInterpretation(
          "Neither case nor control", "dropped %,d of %,d", excludedCount, sampleIndices.length);
    }
    return retained;
  }

  private static BinaryOutcome createBinaryOutcome(
      String[] levels, String trait, CaseDefinition definition, CompleteCases completeCases) {
    double[] caseIndicator =
        Arrays.stream(completeCases.sampleIndices())
            .mapToDouble(sample -> definition.caseLevels().contains(levels[sample]) ? 1 : 0)
            .toArray();
    return new BinaryOutcome(
        trait, String.join(",", definition.caseLevels()), caseIndicator, completeCases);
  }

  private static String formatLevel(double value) {
    return value == (long) value ? Long.toString((long) value) : Double.toString(value);
  }
}
