package org.cpgscore.workflow.score;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.selection.FittedScore;
import org.cpgscore.selection.ScoreSelector;

/**
 * The results of the {@code run} command.
 *
 * @param ewas every probe of the summary statistics, including those absent from the target
 * @param skipped for each default method that did not run, the reason and its remedy
 * @param overlap the test for samples common to the EWAS and the target; empty without a trait
 * @param sampleQc the quality control of the target; the other components omit its failed arrays
 */
public record RunResult(
    SummaryStatistics ewas,
    MethodInputs inputs,
    Optional<Outcome> outcome,
    List<MethodResult> methodResults,
    Map<MethodName, String> skipped,
    ScoreSelector.Selection selection,
    ScoreResults scoreResults,
    Optional<OverlapResult> overlap,
    SampleQc sampleQc) {

  /** Returns the IDs of the samples that passed quality control, in the order of the scores. */
  public List<String> getSampleIds() {
    return inputs.study().target().matrix().sampleIds();
  }

  /** Returns the final score followed by the score of each method. */
  public List<FittedScore> getScores() {
    return selection.listScores();
  }
}
