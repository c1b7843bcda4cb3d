package org.cpgscore.outcome;

import java.util.List;
import java.util.Optional;

/**
 * The names of the phenotype columns that define an outcome.
 *
 * @param caseLevel if present, makes the trait binary: the levels of cases, separated by commas
 * @param controlLevel the levels of controls, likewise; if empty, all other levels
 */
public record OutcomeColumns(
    String trait,
    Optional<String> caseLevel,
    Optional<String> controlLevel,
    List<String> covariates,
    Optional<String> group) {

  /** Creates columns in which every level that is not a case is a control. */
  public OutcomeColumns(
      String trait, Optional<String> caseLevel, List<String> covariates, Optional<String> group) {
    this(trait, caseLevel, Optional.empty(), covariates, group);
  }

  /** Returns a trait column with no covariates and no group. */
  public static OutcomeColumns of(String trait) {
    return new OutcomeColumns(trait, Optional.empty(), List.of(), Optional.empty());
  }
}
