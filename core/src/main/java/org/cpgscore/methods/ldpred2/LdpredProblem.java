package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.Requirement;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The inputs common to the three LDpred2 models: standardised effects, block correlations and an
 * initial h². The arrays have an element for every probe of the study, in a block or not.
 *
 * @param r the marginal effects on the standardised scale, effect × sd
 * @param sd 1 / √(N se² + effect²); a weight is an estimate divided by it
 * @param sampleSizes the EWAS sample sizes
 * @param probeCount the number of probes in blocks, m
 * @param maxSumOfSquares the value of Σβ² above which a chain has diverged
 */
record LdpredProblem(
    List<CorrelationBand> bands,
    double[] r,
    double[] sd,
    double[] sampleSizes,
    int probeCount,
    double maxSumOfSquares,
    LdpredDiagnostics.Setup setup) {

  static final double MIN_H2 = 1e-3;

  private static final Citation PRIVE =
      new Citation(
          "Privé F, Arbel J, Vilhjálmsson BJ. LDpred2: better, faster, stronger. Bioinformatics"
              + " 2020;36:5424–5431.");
  private static final Citation SANDAS =
      new Citation(
          "Sandås K, et al. Using LDpred2 to adapt polygenic risk score techniques for methylation"
              + " score creation. BMC Res Notes 2025. doi:10.1186/s13104-025-07222-2");

  /**
   * Returns the descriptor of an LDpred2 model that accepts the common settings and {@code
   * extraSettings}.
   */
  static MethodDescriptor createDescriptor(
      MethodName name, int fallbackRank, Parameter... extraSettings) {
    Set<Parameter> settings =
        EnumSet.of(Parameter.BLOCKS_BY, Parameter.WINDOW, Parameter.DROP_SINGLETONS, Parameter.H2);
    settings.addAll(List.of(extraSettings));
    return new MethodDescriptor(
        name, fallbackRank, Set.of(Requirement.BLOCKS), Set.copyOf(settings));
  }

  /** Returns the sentence that introduces every LDpred2 model. */
  static MethodDescription describeBlocks(MethodInputs inputs) {
    return MethodDescription.of(
        "LDpred2 %s was adapted to methylation %s, with Pearson correlations within %s.",
        PRIVE, SANDAS, inputs.blocks().orElseThrow().description());
  }

  /** Computes the correlations within each block, and fits LD-score regression. */
  static LdpredProblem prepareProblem(
      MethodInputs inputs, LdpredOptions options, ExecutionContext context) {
    AlignedStudy study = inputs.study();
    List<int[]> blocks =
        BlockPartitioner.createBlocks(
            inputs.blocks().orElseThrow().regions(), study, options.dropSingletons(), context);
    if (blocks.isEmpty()) {
      throw new MethodNotApplicableException(
          "every block has a single probe, so %s excludes all probes", Parameter.DROP_SINGLETONS);
    }
    List<CorrelationBand> bands =
        BlockPartitioner.computeBands(blocks, study.getCorrelationCohort(), context);
    int[] probeIndices =
        bands.stream().flatMapToInt(band -> Arrays.stream(band.probeIndices)).toArray();
    double[] ldScores =
        context.executor().map(bands.size(), b -> bands.get(b).computeLdScores()).stream()
            .flatMapToDouble(Arrays::stream)
            .toArray();
    SummaryStatistics stats = inputs.getEwas().stats();
    double[] r = new double[stats.getProbeCount()];
    Arrays.setAll(r, j -> stats.z()[j] / Math.sqrt(stats.n()[j] + stats.z()[j] * stats.z()[j]));
    LdScoreRegression regression =
        LdScoreRegression.fitRegression(
            Indices.gather(stats.z(), probeIndices),
            ldScores,
            Indices.gather(stats.n(), probeIndices));
    double initialH2 = options.h2().orElse(regression.h2() > MIN_H2 ? regression.h2() : MIN_H2);
    logRegression(regression, options, inputs.getEwas(), context.log());
    context.log().recordCount("Probes in LDpred2 blocks", probeIndices.length);
    int[] blockSizes = blocks.stream().mapToInt(block -> block.length).toArray();
    double[] rInBlocks = Indices.gather(r, probeIndices);
    return new LdpredProblem(
        bands,
        r,
        estimateProbeSds(inputs),
        stats.n(),
        probeIndices.length,
        2 * VectorKernels.dot(rInBlocks, rInBlocks),
        new LdpredDiagnostics.Setup(
            blockSizes,
            Statistics.mean(ldScores),
            regression.intercept(),
            regression.h2(),
            initialH2));
  }

  /**
   * The formula gives a probe's SD only if the trait was the response of the EWAS. Sandås et al.
   * use it in either case, and on real cohorts it predicts better than the target's SD, which is
   * the fallback where the effects are unusable.
   */
  private static double[] estimateProbeSds(MethodInputs inputs) {
    double[] targetSd = inputs.study().target().sd();
    if (!inputs.getEwas().effectsUsable()) {
      return targetSd;
    }
    SummaryStatistics stats = inputs.getEwas().stats();
    double[] sd = new double[stats.getProbeCount()];
    Arrays.setAll(
        sd, j -> 1 / (stats.se()[j] * Math.sqrt(stats.n()[j] + stats.z()[j] * stats.z()[j])));
    double medianSd = Statistics.median(Arrays.stream(sd).filter(Double::isFinite).toArray());
    return Double.isNaN(medianSd)
        ? targetSd
        : Arrays.stream(sd).map(value -> Double.isFinite(value) ? value : medianSd).toArray();
  }

  private static void logRegression(
      LdScoreRegression regression, LdpredOptions options, AlignedEwas ewas, RunLog log) {
    if (ewas.topHitsOnly()) {
      log.addNote(
          "LDpred2 assumes complete summary statistics. With top hits only, it reweights the listed"
              + " probes, and its p and h2 describe that list.");
    } else if (regression.h2() > 1) {
      log.addNote(
          "The LD-score regression slope is %.3g, which exceeds any proportion of variance:"
              + " correlation outside the blocks dominates.",
          regression.h2());
    }
    if (options.h2().isEmpty() && !(regression.h2() > MIN_H2)) {
      log.addNote(
          "The LD-score regression slope is %.3g, which is common for methylation; LDpred2 starts"
              + " from h2 = %s.",
          regression.h2(), MIN_H2);
    }
  }

  /** Converts {@code estimates} on the standardised scale to weights on the matrix's scale. */
  float[] convertToWeights(double[] estimates) {
    float[] weights = new float[estimates.length];
    for (int probe = 0; probe < weights.length; probe++) {
      weights[probe] = (float) (estimates[probe] / sd[probe]);
    }
    return weights;
  }
}
