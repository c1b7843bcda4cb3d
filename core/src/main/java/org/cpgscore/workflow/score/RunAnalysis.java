package org.cpgscore.workflow.score;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.registry.MethodRunner;
import org.cpgscore.methods.thresholding.ThresholdPath;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.OverlapCheck;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.workflow.input.MethodOptions;

/** Runs the methods on a loaded study, then selects and evaluates the scores. */
final class RunAnalysis {

  private RunAnalysis() {}

  static RunResult analyseStudy(
      LoadedStudy study, MethodOptions options, ExecutionContext context) {
    Supplier<Optional<OverlapResult>> overlapCheck =
        context
            .executor()
            .runInBackground(() ->
                study
                    .outcome()
                    .map(outcome ->
                        OverlapCheck.checkOverlap(
                            study.inputs().study(), outcome, study.inputs().families(), context)));
    try {
      return fitAndEvaluate(study, options, overlapCheck, context);
    } finally {
      // The check reads the matrix, which the caller frees on failure.
      var _ = overlapCheck.get();
    }
  }

  private static RunResult fitAndEvaluate(
      LoadedStudy study,
      MethodOptions options,
      Supplier<Optional<OverlapResult>> overlapCheck,
      ExecutionContext context) {
    MethodInputs inputs = study.inputs();
    Optional<Outcome> outcome = study.outcome();
    MethodRunner.Results methods = runMethods(inputs, options, context);
    Optional<OverlapResult> overlap = overlapCheck.get();
    overlap.ifPresent(result ->
        result.requireNoOverlap(study.ewas().source(), inputs.study().target().matrix().name()));
    ScoreSelector.Selection selection =
        new ScoreSelector(inputs, outcome, options.selection(), context)
            .selectScores(methods.completed());
    List<Predictor> predictors =
        Stream.concat(
                selection.listScores().stream().map(Predictor::of), study.comparators().stream())
            .toList();
    ScoreResults scoreResults =
        new ScoreResults(
            predictors,
            outcome.map(trait ->
                Evaluation.evaluateScores(
                    predictors, trait, inputs.families(), selection.componentScores(), context)),
            createThresholdCurves(methods.completed(), outcome));
    return new RunResult(
        study.ewas(),
        inputs,
        outcome,
        methods.completed(),
        methods.skipped(),
        selection,
        scoreResults,
        overlap,
        study.sampleQc());
  }

  private static MethodRunner.Results runMethods(
      MethodInputs inputs, MethodOptions options, ExecutionContext context) {
    MethodRunner runner = new MethodRunner(options.settings());
    MethodRunner.Results results =
        options.named().isEmpty()
            ? runner.runApplicableMethods(options.getRequestedMethods(), inputs, context)
            : runner.runRequiredMethods(options.getRequestedMethods(), inputs, context);
    if (results.completed().isEmpty()) {
      throw new InputException(
          results.skipped().entrySet().stream()
              .map(entry -> "\n  " + entry.getKey().id() + ": " + entry.getValue() + ".")
              .collect(Collectors.joining("", "No method can run on these inputs.", "")));
    }
    options.requireSettingsApplicable(
        results.completed().stream().map(MethodResult::getMethodName).toList());
    return results;
  }

  private static List<ThresholdCurve> createThresholdCurves(
      List<MethodResult> results, Optional<Outcome> outcome) {
    List<ThresholdCurve> curves = new ArrayList<>();
    for (MethodResult result : results) {
      if (result.diagnostics() instanceof ThresholdPath path) {
        List<double[]> scores = result.candidates().stream().map(CandidateModel::scores).toList();
        curves.add(
            ThresholdCurve.computeCurve(
                result.getMethodName().id(), path.thresholds(), scores, outcome));
      }
    }
    return curves;
  }
}
