package org.cpgscore.api;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.ColumnCoding;
import org.cpgscore.cohort.SampleFilter;
import org.cpgscore.workflow.input.PhenotypeOptions;

/** The trait column of a phenotype file, and its related columns. Each setter returns this. */
public final class Trait {
  private final Path pheno;
  private final String column;
  private Optional<String> caseLevel = Optional.empty();
  private Optional<String> controlLevel = Optional.empty();
  private final List<SampleFilter> subsets = new ArrayList<>();
  private ColumnCoding coding = ColumnCoding.NONE;
  private List<String> covariates = List.of();
  private Optional<String> group = Optional.empty();
  private Optional<String> family = Optional.empty();

  public Trait(Path pheno, String column) {
    this.pheno = pheno;
    this.column = column;
  }

  /** Sets the trait values that denote cases, separated by commas. */
  public Trait caseLevel(String value) {
    caseLevel = Optional.of(value);
    return this;
  }

  /** Sets the trait values that denote controls; by default, all values that are not cases. */
  public Trait control(String... values) {
    controlLevel = Optional.of(String.join(",", values));
    return this;
  }

  /**
   * Restricts the analysis to samples with one of {@code values} in column {@code name}.
   * Repeatable.
   */
  public Trait subset(String name, String... values) {
    subsets.add(new SampleFilter(name, String.join(",", values)));
    return this;
  }

  /** Sets the values that are missing in every column, in addition to the detected ones. */
  public Trait naValues(String... values) {
    coding = new ColumnCoding(List.of(values), coding.categorical(), coding.numeric());
    return this;
  }

  /** Sets the columns that are categorical even if their values are numbers. */
  public Trait categorical(String... columns) {
    coding = new ColumnCoding(coding.naValues(), List.of(columns), coding.numeric());
    return this;
  }

  /** Sets the columns that are numeric even if they look like codes or are R factors. */
  public Trait numeric(String... columns) {
    coding = new ColumnCoding(coding.naValues(), coding.categorical(), List.of(columns));
    return this;
  }

  /** Sets the numeric or categorical columns to adjust for. */
  public Trait covariates(String... columns) {
    covariates = List.of(columns);
    return this;
  }

  /** Sets the ancestry group column. */
  public Trait group(String name) {
    group = Optional.of(name);
    return this;
  }

  /** Sets the column that identifies relatives or repeated samples, which are kept in one fold. */
  public Trait family(String name) {
    family = Optional.of(name);
    return this;
  }

  PhenotypeOptions toOptions() {
    return new PhenotypeOptions(
        List.of(CpgScore.parseSource(pheno)),
        Optional.empty(),
        Optional.of(column),
        caseLevel,
        covariates,
        group,
        family,
        controlLevel,
        List.copyOf(subsets),
        coding);
  }
}
