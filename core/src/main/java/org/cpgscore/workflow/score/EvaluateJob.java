package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.evaluation.ThresholdScoreSet;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.ScoreReader;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.thresholding.ThresholdingMethod;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.score.ScoreReport;
import org.cpgscore.report.tables.MetricTables;
import org.cpgscore.report.tables.ThresholdTables;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.runtime.Version;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.DirectoryJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.LoadedPhenotypes;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;

/**
 * The {@code evaluate} command: evaluates existing scores against a trait.
 *
 * @param files tables of scores, which are joined by sample ID
 * @param scoreNames the scores to evaluate, the primary one first; empty for all
 */
public record EvaluateJob(
    List<InputSource> files, List<String> scoreNames, PhenotypeOptions phenotypes, long seed)
    implements DirectoryJob<ScoreResults> {
  private static final int MAX_LISTED_SCORES = 20;

  public EvaluateJob {
    if (phenotypes.trait().isEmpty()) {
      throw InputException.of(
          "Evaluating scores requires %s and %s.", Parameter.PHENO, Parameter.TRAIT);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(files.stream(), phenotypes.files().stream()).toList();
  }

  @Override
  public Optional<RunDescriptor> getRunDescriptor() {
    return Optional.of(new RunDescriptor("evaluate", seed));
  }

  @Override
  public ScoreResults computeResult(Path stagingDirectory, ExecutionContext context) {
    RunLog log = context.log();
    List<ScoreReader.ScoreTable> tables = readTables(log);
    List<String> sampleIds = collectSampleIds(tables);
    log.recordCount("Samples with a score", sampleIds.size());
    List<Predictor> requested = selectRequestedScores(joinTables(tables, sampleIds));
    LoadedPhenotypes loaded = PhenotypeLoader.loadPhenotypes(phenotypes, sampleIds, log);
    Outcome outcome = loaded.outcome().orElseThrow();

    // The columns of one method at several thresholds are displayed as a single tuned score.
    List<Predictor> displayed = new ArrayList<>();
    List<ThresholdCurve> curves = new ArrayList<>();
    Set<String> thresholdNames = new HashSet<>();
    Set<String> usedNames =
        requested.stream().map(Predictor::name).collect(Collectors.toCollection(HashSet::new));
    for (ThresholdScoreSet set : ThresholdScoreSet.findSets(requested)) {
      String name =
          WeightsLoader.reserveUniqueName(
              set.prefix().isEmpty() ? ScoreSelector.FINAL_SCORE_NAME : set.prefix(), usedNames);
      displayed.add(set.tuneThreshold(name, outcome, loaded.families(), seed, context.executor()));
      curves.add(
          ThresholdCurve.computeCurve(name, set.thresholds(), set.getScores(), loaded.outcome()));
      set.predictors().forEach(column -> thresholdNames.add(column.name()));
    }
    Predicate<Predictor> isThresholdColumn = score -> thresholdNames.contains(score.name());
    displayed.addAll(
        isThresholdColumn.test(requested.getFirst()) ? displayed.size() : 0,
        requested.stream().filter(isThresholdColumn.negate()).toList());
    List<Predictor> evaluated =
        Stream.concat(displayed.stream(), requested.stream().filter(isThresholdColumn)).toList();
    return new ScoreResults(
        displayed,
        Optional.of(Evaluation.evaluateScores(evaluated, outcome, loaded.families(), context)),
        curves);
  }

  @Override
  public void writeResult(ScoreResults results, Path stagingDirectory, ExecutionContext context) {
    MetricTables.writeTables(results, stagingDirectory);
    MethodsParagraph paragraph = new MethodsParagraph();
    paragraph.addSentence(
        "Methylation scores were evaluated with cpgscore %s.", Version.getCurrent());
    if (!results.curves().isEmpty()) {
      ThresholdTables.writeCurves(results.curves(), stagingDirectory);
      paragraph.addSentence(
          "The p-value threshold was selected to maximise the correlation between the score and the"
              + " trait %s.",
          ThresholdingMethod.CHEN);
    }
    new ScoreReport(results, Optional.empty(), paragraph)
        .writeReport(stagingDirectory, context.log());
  }

  private List<ScoreReader.ScoreTable> readTables(RunLog log) {
    Set<String> phenotypeColumns = new HashSet<>(phenotypes.covariates());
    Stream.of(phenotypes.trait(), phenotypes.group(), phenotypes.family())
        .flatMap(Optional::stream)
        .forEach(phenotypeColumns::add);
    return files.stream()
        .map(file -> ScoreReader.readScores(file, phenotypes.idColumn(), phenotypeColumns, log))
        .toList();
  }

  /** Returns the IDs of the samples that have a score in at least one table. */
  private static List<String> collectSampleIds(List<ScoreReader.ScoreTable> tables) {
    List<String> sampleIds = new ArrayList<>();
    for (ScoreReader.ScoreTable table : tables) {
      int[] matches = SampleIds.matchIds(table.sampleIds(), sampleIds).indices();
      int[] newRows =
          Indices.filter(matches.length, row -> matches[row] < 0 && hasScore(table, row));
      if (Arrays.stream(matches).allMatch(index -> index < 0)) {
        if (newRows.length == 0) {
          throw InputException.of(
              "%s has no scores: every value is missing.", table.source().getName());
        }
        if (!sampleIds.isEmpty()) {
          throw InputException.of(
              "%s has no sample in common with the preceding files of %s. It contains %s; they"
                  + " contain %s.",
              table.source().getName(),
              Parameter.SCORES,
              Messages.formatExamples(table.sampleIds()),
              Messages.formatExamples(sampleIds));
        }
      }
      sampleIds.addAll(Indices.gather(table.sampleIds(), newRows));
    }
    return sampleIds;
  }

  private static boolean hasScore(ScoreReader.ScoreTable table, int row) {
    return table.columns().values().stream().anyMatch(values -> !Double.isNaN(values[row]));
  }

  /**
   * Returns the columns of {@code tables}, aligned to {@code sampleIds} and uniquely named. If two
   * tables have a column name in common, all their columns are prefixed with the file's stem.
   */
  private static List<Predictor> joinTables(
      List<ScoreReader.ScoreTable> tables, List<String> sampleIds) {
    List<Predictor> predictors = new ArrayList<>();
    Set<String> usedPrefixes = new HashSet<>();
    Set<String> usedNames = new HashSet<>();
    for (ScoreReader.ScoreTable table : tables) {
      boolean hasNameCollision =
          tables.stream()
                  .filter(other ->
                      other.columns().keySet().stream().anyMatch(table.columns()::containsKey))
                  .count()
              > 1;
      String prefix =
          hasNameCollision
              ? WeightsLoader.reserveUniqueName(table.source().getStem(), usedPrefixes) + "_"
              : "";
      int[] rows = SampleIds.matchIds(sampleIds, table.sampleIds()).indices();
      Set<String> tunedNames = findTunedColumns(table.columns());
      for (Map.Entry<String, double[]> column : table.columns().entrySet()) {
        String name = WeightsLoader.reserveUniqueName(prefix + column.getKey(), usedNames);
        double[] values =
            Arrays.stream(rows)
                .mapToDouble(row -> row < 0 ? Double.NaN : column.getValue()[row])
                .toArray();
        predictors.add(
            Predictor.ofValues(
                name,
                values,
                tunedNames.contains(column.getKey())
                    ? Predictor.Origin.PREVIOUSLY_TUNED
                    : Predictor.Origin.SUPPLIED));
      }
    }
    return predictors;
  }

  /**
   * Returns the names of the tuned scores if {@code columns} come from {@code run} or {@code
   * train}, which write the final score beside the untuned score or the scores of their methods.
   */
  private static Set<String> findTunedColumns(Map<String, double[]> columns) {
    Set<String> names =
        Stream.concat(Stream.of(MethodName.values()).map(MethodName::id), Stream.of("elastic-net"))
            .filter(columns::containsKey)
            .collect(Collectors.toCollection(HashSet::new));
    double[] untunedValues = columns.get(Predictor.UNTUNED_NAME);
    if (!columns.containsKey(ScoreSelector.FINAL_SCORE_NAME)
        || (names.isEmpty() && untunedValues == null)) {
      return Set.of();
    }
    names.add(ScoreSelector.FINAL_SCORE_NAME);
    // Without a trait, the final score is the untuned one.
    names.removeIf(name -> Arrays.equals(columns.get(name), untunedValues));
    return names;
  }

  private List<Predictor> selectRequestedScores(List<Predictor> available) {
    List<String> availableNames = available.stream().map(Predictor::name).toList();
    for (String name : scoreNames) {
      if (!availableNames.contains(name)) {
        throw InputException.of(
            "%s names %s, which is not one of the scores: %s.",
            Parameter.ONLY,
            Messages.quote(name),
            Messages.formatList(availableNames, MAX_LISTED_SCORES));
      }
    }
    return scoreNames.isEmpty()
        ? available
        : scoreNames.stream()
            .distinct()
            .map(name -> available.get(availableNames.indexOf(name)))
            .toList();
  }
}
