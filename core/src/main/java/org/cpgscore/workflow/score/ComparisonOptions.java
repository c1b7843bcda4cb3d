package org.cpgscore.workflow.score;

import java.util.List;
import org.cpgscore.io.InputSource;
import org.cpgscore.scoring.Scorer;

/**
 * Published weight files to evaluate alongside the scores of a run.
 *
 * @param minCoverage the minimum fraction of a file's variance or absolute weight that must have
 *     observed values
 */
public record ComparisonOptions(List<InputSource> files, double minCoverage) {
  public static final ComparisonOptions NONE =
      new ComparisonOptions(List.of(), Scorer.Options.DEFAULT.minCoverage());
}
