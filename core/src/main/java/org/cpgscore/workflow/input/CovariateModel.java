package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;

/**
 * The terms of each probe's regression, for the complete cases.
 *
 * @param sampleIndices the ascending matrix indices of the complete cases, in the order of the
 *     terms' values
 * @param trait for a binary trait, 1 for a case and 0 for a control
 */
public record CovariateModel(
    AlignedPhenotypes phenotypes,
    int[] sampleIndices,
    Optional<NumericVariable> trait,
    Optional<String> caseLevel,
    List<NumericVariable> covariates) {
  /** Returns {@code matrix} restricted to the complete cases. */
  public MethylationMatrix selectSamples(MethylationMatrix matrix) {
    return sampleIndices.length == matrix.getSampleCount()
        ? matrix
        : matrix.selectSamples(sampleIndices);
  }
}
