package org.cpgscore.workflow.input;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.SampleFilter;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.outcome.OutcomeColumns;
import org.cpgscore.outcome.OutcomeFactory;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Reads phenotype files and aligns them to a cohort's samples. */
public final class PhenotypeLoader {
  private PhenotypeLoader() {}

  /** Joins the files to {@code sampleIds}, and selects the samples of the subsets. */
  public static AlignedPhenotypes alignPhenotypes(
      PhenotypeOptions options, List<String> sampleIds, RunLog log) {
    List<SampleFilter> explicitLevels =
        Stream.concat(options.caseLevel().stream(), options.controlLevel().stream())
            .map(levels -> new SampleFilter(options.trait().orElseThrow(), levels))
            .toList();
    return AlignedPhenotypes.join(
        options.files().stream().map(PhenotypeReader::readPhenotypes).toList(),
        sampleIds,
        new AlignedPhenotypes.Options(
            options.idColumn(),
            options.coding(),
            options.subsets(),
            explicitLevels,
            options.family()),
        log);
  }

  /**
   * Returns a view of the samples of {@code matrix} that satisfy the subsets of {@code options}.
   */
  public static MethylationMatrix selectSubset(
      MethylationMatrix matrix, PhenotypeOptions options, RunLog log) {
    if (options.subsets().isEmpty()) {
      return matrix;
    }
    int[] sampleIndices = alignPhenotypes(options, matrix.sampleIds(), log).getSelectedIndices();
    return sampleIndices.length == matrix.getSampleCount()
        ? matrix
        : matrix.selectSamples(sampleIndices);
  }

  /** Joins the files to {@code sampleIds}, and derives the outcome, groups and families. */
  public static LoadedPhenotypes loadPhenotypes(
      PhenotypeOptions options, List<String> sampleIds, RunLog log) {
    AlignedPhenotypes phenotypes = alignPhenotypes(options, sampleIds, log);
    int[] selectedIndices = phenotypes.getSelectedIndices();
    options
        .group()
        .ifPresent(column -> phenotypes.logColumn("Group", column, true, selectedIndices, log));
    options
        .family()
        .ifPresent(column -> phenotypes.logColumn("Family", column, true, selectedIndices, log));
    return new LoadedPhenotypes(
        phenotypes,
        options
            .trait()
            .map(trait ->
                OutcomeFactory.createOutcome(
                    phenotypes,
                    new OutcomeColumns(
                        trait,
                        options.caseLevel(),
                        options.controlLevel(),
                        options.covariates(),
                        options.group()),
                    log)),
        options.group().map(column -> groupSamples(phenotypes.getCategoricalVariable(column))),
        options
            .family()
            .map(
                column -> Families.of(sampleIds, phenotypes.getCategoricalVariable(column).codes()))
            .orElseGet(() -> Families.createSingletons(sampleIds)));
  }

  private static int[][] groupSamples(CategoricalVariable group) {
    // The offset gives the missing-value code, -1, a label of 0.
    return Indices.groupByLabel(Arrays.stream(group.codes()).map(code -> code + 1).toArray());
  }
}
