package org.cpgscore.outcome;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.stats.Indices;

/**
 * The samples that enter a model, with their covariates and group.
 *
 * @param sampleIndices ascending indices into the cohort's samples; all other arrays are parallel
 */
public record CompleteCases(
    int[] sampleIndices, List<NumericVariable> covariates, Optional<CategoricalVariable> group) {

  /** Returns all {@code sampleCount} samples, with no covariates and no group. */
  public static CompleteCases ofAllSamples(int sampleCount) {
    return new CompleteCases(Indices.range(sampleCount), List.of(), Optional.empty());
  }

  /** Returns the intercept, the covariates and the group indicators as design columns. */
  public List<double[]> createNuisanceColumns() {
    Stream<NumericVariable> groupIndicators =
        group.stream().flatMap(variable -> variable.createIndicators().stream());
    return Stream.concat(
            Stream.of(OrthonormalBasis.createInterceptColumn(sampleIndices.length)),
            Stream.concat(covariates.stream(), groupIndicators).map(NumericVariable::values))
        .toList();
  }
}
