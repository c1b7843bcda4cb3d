package org.cpgscore.qc;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.qc.ArrayQuality.Status;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The quality control of a matrix's samples. Its log entries give counts and never sample IDs,
 * because the report repeats them.
 *
 * @param sampleIds every sample, including the excluded ones
 * @param arrays the quality of each of {@code sampleIds}
 * @param retainedIndices the ascending indices of the samples that the analysis receives
 * @param repeats the repeats, indexed by position in {@code retainedIndices}; empty if the command
 *     does not search for them
 */
public record SampleQc(
    List<String> sampleIds,
    List<ArrayQuality> arrays,
    int[] retainedIndices,
    Optional<Repeats> repeats) {
  /** Finds the failed arrays of {@code cohort}, and excludes them. */
  public static SampleQc screenCohort(Cohort cohort, ExecutionContext context) {
    return screenMatrix(cohort.matrix(), cohort.scale(), EnumSet.of(Status.OK), context);
  }

  /** Finds the failed arrays of {@code matrix}, and retains those of {@code retainedStatuses}. */
  public static SampleQc screenMatrix(
      MethylationMatrix matrix,
      Scale scale,
      Set<Status> retainedStatuses,
      ExecutionContext context) {
    List<ArrayQuality> arrays = FailedArrayDetector.assessArrays(matrix, scale, context.executor());
    int[] retained =
        Indices.filter(arrays.size(), i -> retainedStatuses.contains(arrays.get(i).status()));
    if (retained.length == 0) {
      throw InputException.of(
          "Every sample of %s is a failed array: its values are mostly missing, constant or noise.",
          matrix.name());
    }
    return new SampleQc(matrix.sampleIds(), arrays, retained, Optional.empty());
  }

  public int countExcludedSamples() {
    return sampleIds.size() - retainedIndices.length;
  }

  /** Logs the number of failed arrays of {@code matrixName}, if there are any. */
  public void logFailedArrays(String matrixName, RunLog log) {
    if (countExcludedSamples() > 0) {
      log.recordCount("Samples excluded as failed arrays", countExcludedSamples());
      log.addWarning(
          "Excluded %s of %s from every result; qc.tsv gives the status of each sample.",
          Messages.formatCount(countExcludedSamples(), "failed array"), matrixName);
    }
  }

  /** Returns {@code matrix} without the excluded samples. */
  public MethylationMatrix selectRetained(MethylationMatrix matrix) {
    return countExcludedSamples() == 0 ? matrix : matrix.selectSamples(retainedIndices);
  }

  /** Returns {@code cohort} without the excluded samples, and with the moments of the others. */
  public Cohort selectRetained(Cohort cohort, ParallelExecutor executor) {
    return countExcludedSamples() == 0
        ? cohort
        : Cohort.computeMoments(selectRetained(cohort.matrix()), cohort.scale(), executor);
  }

  /** Returns one value per sample: {@code retainedValues}, with NaN for the excluded samples. */
  public double[] expandValues(double[] retainedValues) {
    double[] values = new double[sampleIds.size()];
    Arrays.fill(values, Double.NaN);
    Indices.scatter(retainedValues, retainedIndices, values);
    return values;
  }

  public SampleQc withRepeats(Repeats foundRepeats) {
    return new SampleQc(sampleIds, arrays, retainedIndices, Optional.of(foundRepeats));
  }

  /** Returns the {@code declared} families of the retained samples, merged with the repeats. */
  public Families mergeFamilies(Families declared, RunLog log) {
    Repeats found = repeats.orElseThrow();
    Families merged = found.mergeFamilies(declared, Indices.gather(sampleIds, retainedIndices));
    if (merged.members().size() < declared.members().size()) {
      log.addNote(
          "Found %s in %s of repeats or twins; see qc.tsv. Each set is treated as a family in"
              + " cross-validation, confidence intervals and permutations.",
          Messages.formatCount(found.countSamples(), "sample"),
          Messages.formatCount(found.clusters().size(), "set"));
    }
    return merged;
  }
}
