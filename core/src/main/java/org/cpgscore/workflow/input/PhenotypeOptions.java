package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.ColumnCoding;
import org.cpgscore.cohort.SampleFilter;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;

/**
 * The phenotype files, which are joined or stacked by sample ID, and the role of each column; see
 * {@link PhenotypeLoader}.
 *
 * @param idColumn the column of sample IDs; empty to detect it
 * @param caseLevel the levels of cases, separated by commas
 * @param family the column that identifies relatives or repeated samples of one participant
 * @param controlLevel the levels of controls, separated by commas; if empty, all other levels
 * @param subsets the conditions that every analysed sample must satisfy
 */
public record PhenotypeOptions(
    List<InputSource> files,
    Optional<String> idColumn,
    Optional<String> trait,
    Optional<String> caseLevel,
    List<String> covariates,
    Optional<String> group,
    Optional<String> family,
    Optional<String> controlLevel,
    List<SampleFilter> subsets,
    ColumnCoding coding) {
  public static final PhenotypeOptions NONE = of(List.of(), Optional.empty());

  public PhenotypeOptions {
    boolean namesColumns =
        trait.isPresent()
            || group.isPresent()
            || family.isPresent()
            || idColumn.isPresent()
            || !covariates.isEmpty();
    if (files.isEmpty() && namesColumns) {
      throw InputException.of(
          "%s, %s, %s, %s and %s name columns of %s, which is missing.",
          Parameter.TRAIT,
          Parameter.COVARIATES,
          Parameter.GROUP,
          Parameter.FAMILY,
          Parameter.ID_COLUMN,
          Parameter.PHENO);
    }
    if (files.isEmpty() && !(subsets.isEmpty() && coding.equals(ColumnCoding.NONE))) {
      throw InputException.of(
          "%s, %s, %s and %s apply to %s, which is missing.",
          Parameter.SUBSET,
          Parameter.NA_VALUES,
          Parameter.CATEGORICAL,
          Parameter.NUMERIC,
          Parameter.PHENO);
    }
    if (trait.isEmpty() && caseLevel.isPresent()) {
      throw InputException.of("%s requires %s.", Parameter.CASE, Parameter.TRAIT);
    }
    if (caseLevel.isEmpty() && controlLevel.isPresent()) {
      throw InputException.of("%s requires %s.", Parameter.CONTROL, Parameter.CASE);
    }
  }

  /** Creates options that select all samples and detect the coding of each column. */
  public PhenotypeOptions(
      List<InputSource> files,
      Optional<String> idColumn,
      Optional<String> trait,
      Optional<String> caseLevel,
      List<String> covariates,
      Optional<String> group,
      Optional<String> family) {
    this(
        files,
        idColumn,
        trait,
        caseLevel,
        covariates,
        group,
        family,
        Optional.empty(),
        List.of(),
        ColumnCoding.NONE);
  }

  /** Returns these options without a trait, group or family. */
  public PhenotypeOptions retainCovariates() {
    return new PhenotypeOptions(
        files,
        idColumn,
        Optional.empty(),
        Optional.empty(),
        covariates,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        subsets,
        coding);
  }

  /** Returns options that use no column of {@code files} other than {@code trait}. */
  public static PhenotypeOptions of(List<InputSource> files, Optional<String> trait) {
    return new PhenotypeOptions(
        files,
        Optional.empty(),
        trait,
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.empty());
  }
}
