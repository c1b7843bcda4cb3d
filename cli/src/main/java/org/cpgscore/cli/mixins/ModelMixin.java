package org.cpgscore.cli.mixins;

import java.util.Optional;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.io.InputSource;
import org.cpgscore.workflow.input.ModelOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that specify each probe's regression. */
public final class ModelMixin {
  @Mixin private PhenotypeMixin phenotypes;

  @Option(
      names = "--cells",
      order = 38,
      paramLabel = "FILE",
      description = "Cell fractions to adjust for, as written by 'cpgscore cells'.")
  private @Nullable InputSource cells;

  @Option(
      names = "--pcs",
      order = 39,
      paramLabel = "K",
      description = "Adjust for the first K principal components.")
  private int componentCount;

  public ModelOptions toOptions() {
    PhenotypeOptions phenotypeOptions = phenotypes.toOptions();
    return new ModelOptions(
        phenotypeOptions,
        phenotypeOptions.coding().categorical(),
        Optional.ofNullable(cells),
        OptionConverters.requireAtLeast("--pcs", componentCount, 0));
  }
}
