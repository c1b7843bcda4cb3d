package org.cpgscore.outcome;

import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;

/**
 * A trait observed in the complete cases of a cohort. Code that depends on the type of outcome
 * switches over the permitted types without a default branch, so that the compiler lists every such
 * site when a type is added.
 */
public sealed interface Outcome permits ContinuousOutcome, BinaryOutcome {

  /** Returns the name of the trait's column. */
  String trait();

  /** Returns the samples that have the trait, every covariate and a group. */
  CompleteCases completeCases();

  /** Returns the vector that tuning correlates scores with, one value per complete case. */
  double[] getWorkingResponse();

  /** Returns the ascending indices of the complete cases among the cohort's samples. */
  default int[] getSampleIndices() {
    return completeCases().sampleIndices();
  }

  /** Returns the number of complete cases. */
  default int getSampleCount() {
    return getSampleIndices().length;
  }

  default List<NumericVariable> getCovariates() {
    return completeCases().covariates();
  }

  default Optional<CategoricalVariable> getGroup() {
    return completeCases().group();
  }

  /** Returns the design columns that tuning regresses out of the trait and the scores. */
  default List<double[]> createNuisanceColumns() {
    return completeCases().createNuisanceColumns();
  }
}
