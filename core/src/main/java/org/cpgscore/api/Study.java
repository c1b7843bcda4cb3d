package org.cpgscore.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.methods.MethodName;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionOptions;
import org.cpgscore.workflow.score.ComparisonOptions;
import org.cpgscore.workflow.score.RunJob;

/**
 * The inputs of a run: summary statistics, a methylation matrix and optional settings. Each setter
 * returns this.
 */
public final class Study {
  private final Path sumstats;
  private final Path methylation;
  private OptionalDouble sampleSize = OptionalDouble.empty();
  private Optional<Trait> trait = Optional.empty();
  private Optional<Path> manifest = Optional.empty();
  private Optional<Path> genome = Optional.empty();
  private Set<MethodName> methods = Set.of();
  private boolean keepSexChromosomes;
  private SelectionRule selectionRule = ScoreSelector.Options.DEFAULT.rule();

  public Study(Path sumstats, Path methylation) {
    this.sumstats = sumstats;
    this.methylation = methylation;
  }

  /** Sets the sample size of the EWAS, for a file that does not state it. */
  public Study sampleSize(int sampleCount) {
    if (sampleCount < 1) {
      throw new IllegalArgumentException("The sample size must be positive, not " + sampleCount);
    }
    sampleSize = OptionalDouble.of(sampleCount);
    return this;
  }

  /** Sets the trait on which the score is tuned and evaluated out of fold. */
  public Study trait(Trait value) {
    trait = Optional.of(value);
    return this;
  }

  /** Sets the file of probe positions. */
  public Study manifest(Path file) {
    manifest = Optional.of(file);
    return this;
  }

  /** Sets the genome sequence or table of CpGs, for finding co-methylated regions. */
  public Study genome(Path file) {
    genome = Optional.of(file);
    return this;
  }

  /** Sets the methods to run, instead of every default method that the inputs support. */
  public Study methods(MethodName... names) {
    methods = Set.copyOf(List.of(names));
    return this;
  }

  /** Retains the probes on chromosomes X and Y, which are excluded by default. */
  public Study keepSexChromosomes() {
    keepSexChromosomes = true;
    return this;
  }

  /** Re-estimates the weights of the leading probes from the target's trait. */
  public Study refit() {
    selectionRule = SelectionRule.REFIT;
    return this;
  }

  RunJob createJob(long seed) {

    return new RunJob(
        new RunJob.Ewas(
            CpgScore.parseSource(sumstats),
            ColumnSelection.DEFAULT,
            new AlignedEwas.Options(sampleSize, AlignedEwas.Options.DEFAULT.effectUsage())),
        new RunJob.Methylation(
            List.of(CpgScore.parseSource(methylation)),
            List.of(),
            Optional.empty(),
            keepSexChromosomes),
        trait.map(Trait::toOptions).orElse(PhenotypeOptions.NONE),
        RegionOptions.of(manifest.map(CpgScore::parseSource), genome.map(CpgScore::parseSource)),
        MethodOptions.of(methods, seed).withSelectionRule(selectionRule),
        ComparisonOptions.NONE);
  }
}
