package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;

/**
 * The terms of each probe's regression; see {@link CovariateModelLoader}.
 *
 * @param categorical columns that are added as categorical covariates unless they have another role
 * @param cells a table of cell fractions
 * @param componentCount the number of principal components to add
 */
public record ModelOptions(
    PhenotypeOptions phenotypes,
    List<String> categorical,
    Optional<InputSource> cells,
    int componentCount) {
  public ModelOptions {
    if (phenotypes.family().isPresent()) {
      throw InputException.of(
          "%s does not apply here: the model assumes unrelated samples. For a within-family"
              + " comparison, specify that column in %s.",
          Parameter.FAMILY, Parameter.CATEGORICAL);
    }
    if (phenotypes.files().isEmpty() && !categorical.isEmpty()) {
      throw InputException.of(
          "%s names columns of %s, which is missing.", Parameter.CATEGORICAL, Parameter.PHENO);
    }
  }

  public List<InputSource> listInputs() {
    return Stream.concat(phenotypes.files().stream(), cells.stream()).toList();
  }

  /**
   * Returns the names of the covariate columns, including the ancestry group.
   *
   * @param otherColumns columns with another role, which {@code categorical} does not make
   *     covariates
   */
  public List<String> listCovariateColumns(List<String> otherColumns) {
    List<String> categoricalCovariates =
        categorical.stream()
            .filter(column -> !otherColumns.contains(column))
            .filter(column -> !phenotypes.trait().equals(Optional.of(column)))
            .toList();
    return Stream.of(
            phenotypes.covariates(), categoricalCovariates, phenotypes.group().stream().toList())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
