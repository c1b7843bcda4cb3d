package org.cpgscore.cli.mixins;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.ColumnCoding;
import org.cpgscore.cohort.SampleFilter;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name phenotype files and their columns. */
public final class PhenotypeMixin {
  @Option(
      names = "--pheno",
      order = 30,
      split = ",",
      paramLabel = "FILE",
      description =
          "Phenotype table with one row per sample. Several files are joined or stacked by sample"
              + " ID.")
  private List<InputSource> files = new ArrayList<>();

  @Option(
      names = "--trait",
      order = 31,
      paramLabel = "COLUMN",
      description = "Trait column, continuous or binary.")
  private @Nullable String trait;

  @Option(
      names = "--case",
      order = 32,
      paramLabel = "LEVEL[,LEVEL]",
      description = "Trait values that denote cases.")
  private List<String> caseLevels = new ArrayList<>();

  @Option(
      names = "--control",
      order = 32,
      paramLabel = "LEVEL[,LEVEL]",
      description = "Trait values that denote controls (default: all that are not cases).")
  private List<String> controlLevels = new ArrayList<>();

  @Option(
      names = "--covariates",
      order = 33,
      split = ",",
      paramLabel = "COLUMN",
      description = "Numeric or categorical columns to adjust for.")
  private List<String> covariates = new ArrayList<>();

  @Option(
      names = "--group",
      order = 34,
      paramLabel = "COLUMN",
      description = "Ancestry group column.")
  private @Nullable String group;

  @Option(
      names = "--family",
      order = 35,
      paramLabel = "COLUMN",
      description =
          "Column that identifies relatives or repeated samples, which are kept in one fold.")
  private @Nullable String family;

  @Option(
      names = "--id-column",
      order = 36,
      paramLabel = "COLUMN",
      description = "Sample ID column (default: the column that matches the sample IDs).")
  private @Nullable String idColumn;

  @Option(
      names = "--subset",
      order = 37,
      paramLabel = "COLUMN=VALUE",
      description = "Analyse only samples with one of these comma-separated values. Repeatable.")
  private List<String> subsets = new ArrayList<>();

  @Option(
      names = "--na-values",
      order = 37,
      split = ",",
      paramLabel = "VALUE",
      description = "Further phenotype values that are missing, such as -1.")
  private List<String> naValues = new ArrayList<>();

  @Option(
      names = "--categorical",
      order = 37,
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns to read as factors although their values are numbers.")
  private List<String> categorical = new ArrayList<>();

  @Option(
      names = "--numeric",
      order = 37,
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns to read as numbers although they look like codes or are factors.")
  private List<String> numeric = new ArrayList<>();

  public PhenotypeOptions toOptions() {
    return new PhenotypeOptions(
        files,
        Optional.ofNullable(idColumn),
        Optional.ofNullable(trait),
        joinLevels(caseLevels),
        stripValues(covariates),
        Optional.ofNullable(group),
        Optional.ofNullable(family),
        joinLevels(controlLevels),
        subsets.stream().map(text -> SampleFilter.parseFilter(text, Parameter.SUBSET)).toList(),
        new ColumnCoding(stripValues(naValues), stripValues(categorical), stripValues(numeric)));
  }

  private static Optional<String> joinLevels(List<String> levels) {
    return levels.isEmpty() ? Optional.empty() : Optional.of(String.join(",", levels));
  }

  private static List<String> stripValues(List<String> values) {
    return values.stream().map(String::strip).distinct().toList();
  }
}
