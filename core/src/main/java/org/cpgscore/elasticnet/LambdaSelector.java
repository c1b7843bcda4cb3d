package org.cpgscore.elasticnet;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Selects λ by the deviance of several paths in their held-out samples. The number of steps
 * evaluated depends only on those deviances, so other folds cannot influence the selection.
 */
final class LambdaSelector {
  /** The early-stopping limit; over this many steps λ decreases by more than half. */
  private static final int MAX_STEPS_WITHOUT_IMPROVEMENT = 9;

  private static final int MAX_STEPS = 100;
  private static final double MIN_RELATIVE_IMPROVEMENT = 1e-4;

  /** A path and the held-out samples on which it is evaluated. */
  record ValidationFold(
      RegularizationPath path, IndividualDataObjective objective, int[] heldOutIndices) {}

  /** The mean held-out deviance at {@code step} of the paths, and its standard error over folds. */
  record ValidationError(int step, double mean, double se) {}

  private final List<ValidationFold> folds;
  private final List<ValidationError> errors = new ArrayList<>();
  private int nextStep;
  private int bestIndex;
  private int lastImprovementIndex;

  LambdaSelector(List<ValidationFold> folds) {
    this.folds = folds;
  }

  /**
   * Evaluates the steps that all paths have solved. Returns true if no further step is required.
   */
  boolean evaluateAvailableSteps() {
    while (errors.size() - lastImprovementIndex <= MAX_STEPS_WITHOUT_IMPROVEMENT
        && errors.size() < MAX_STEPS) {
      if (folds.stream().anyMatch(fold -> fold.path.getSolutions().size() <= nextStep)) {
        return false;
      }
      // Steps are skipped until every path has a nonzero probe, and thus a score to evaluate.
      if (!errors.isEmpty()
          || folds.stream()
              .allMatch(fold -> fold.path.getSolutions().get(nextStep).getProbeCount() > 0)) {
        addError(computeError(nextStep));
      }
      nextStep++;
    }
    return true;
  }

  private void addError(ValidationError error) {
    errors.add(error);
    if (error.mean < (1 - MIN_RELATIVE_IMPROVEMENT) * errors.get(lastImprovementIndex).mean) {
      lastImprovementIndex = errors.size() - 1;
    }
    if (error.mean < errors.get(bestIndex).mean) {
      bestIndex = errors.size() - 1;
    }
  }

  ValidationError computeError(int step) {
    double[] foldMeans =
        folds.stream()
            .mapToDouble(fold ->
                Statistics.mean(
                    Indices.gather(
                        fold.objective.getPredictions().get(step).deviances(),
                        fold.heldOutIndices)))
            .toArray();
    return new ValidationError(
        step, Statistics.mean(foldMeans), Statistics.sd(foldMeans) / Math.sqrt(foldMeans.length));
  }

  List<ValidationError> getErrors() {
    evaluateAvailableSteps();
    return errors;
  }

  /**
   * Returns the step with the minimum error, or 0 if no probe entered the paths.
   *
   * @param oneSe whether to return instead the first step within one standard error of the minimum
   */
  int selectStep(boolean oneSe) {
    if (getErrors().isEmpty()) {
      return 0;
    }
    double maxError = errors.get(bestIndex).mean + (oneSe ? errors.get(bestIndex).se : 0);
    return errors.stream().filter(error -> error.mean <= maxError).findFirst().orElseThrow().step;
  }
}
