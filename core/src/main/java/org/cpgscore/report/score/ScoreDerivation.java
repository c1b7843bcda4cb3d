package org.cpgscore.report.score;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.qc.OverlapResult;

/**
 * The inputs and intermediate results from which scores were derived.
 *
 * @param ewas the complete summary statistics, including probes that the target does not have
 * @param skipped the reason for each default method that did not run
 * @param overlap the result of the sample overlap check; empty without an outcome
 */
public record ScoreDerivation(
    SummaryStatistics ewas,
    MethodInputs inputs,
    List<MethodResult> methodResults,
    Map<MethodName, String> skipped,
    Optional<OverlapResult> overlap) {}
