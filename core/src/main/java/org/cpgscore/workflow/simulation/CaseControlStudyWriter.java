package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.genome.Manifest;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.preprocess.Residualizer;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;

/**
 * Writes a synthetic study with the design of Sandås et al. 2025: an adjusted case-control EWAS,
 * and an independent target cohort whose beta values are residualised. The population's true latent
 * factors replace the paper's cell fractions, batches and surrogate variables.
 *
 * @param discoverySampleCount the sample size of the EWAS
 * @param targetSampleCount the sample size of the target cohort
 */
public record CaseControlStudyWriter(
    SyntheticStudy.Architecture.Causal architecture,
    int discoverySampleCount,
    int targetSampleCount) {
  /** The phenotype column that contains the case indicator. */
  static final String TRAIT_COLUMN = "case";

  private static final double MEDIAN_PROBES_PER_DOMAIN = 82;
  private static final double LOG_DOMAIN_SIZE_SD = 0.7;

  /**
   * Writes the summary statistics, phenotypes and manifest with {@code studyWriter}, and the target
   * matrix to {@code matrixPath}.
   */
  void writeStudy(
      ProbeLayout layout,
      long seed,
      SyntheticStudyWriter studyWriter,
      Path matrixPath,
      ExecutionContext context) {
    SyntheticStudy study = new SyntheticStudy(layout, architecture, seed);
    SyntheticStudy.SimulatedCohort discoveryCohort =
        study.simulateCohort("D", discoverySampleCount);
    DesignMatrix design =
        DesignMatrix.createWithTestedTerm(
            new NumericVariable(TRAIT_COLUMN, discoveryCohort.createCaseIndicator()),
            createFactorCovariates(discoveryCohort));
    SummaryStatisticsWriter.writeStatistics(
        EwasAnalysis.runAnalysis(
            discoveryCohort.betas(), design, EwasKernel.Estimator.LEAST_SQUARES, context),
        studyWriter.getSumstatsPath());
    SyntheticStudy.SimulatedCohort targetCohort = study.simulateCohort("S", targetSampleCount);
    MatrixWriter.writeMatrix(
        Residualizer.residualise(
            targetCohort.betas(), createFactorCovariates(targetCohort), List.of(), true),
        matrixPath,
        context);
    studyWriter.writePhenotypes(targetCohort, List.of(), List.of());
    studyWriter.writeManifest(layout.manifest());
  }

  private static List<NumericVariable> createFactorCovariates(
      SyntheticStudy.SimulatedCohort cohort) {
    List<NumericVariable> terms = new ArrayList<>();
    for (float[] factor : cohort.factors()) {
      double[] values = new double[factor.length];
      VectorKernels.addScaled(1, factor, values);
      terms.add(new NumericVariable("factor" + terms.size(), values));
    }
    return terms;
  }

  /**
   * Writes synthetic domains to {@code file}: runs of adjacent probes of {@code manifest}, with
   * log-normal sizes typical of topologically associating domains (TADs).
   */
  static void writeDomains(Manifest manifest, long seed, Path file) {
    SplittableRandom random = RandomStreams.createStream(seed, "domains", 0);
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("probe", "region");
      int domainNumber = 0;
      for (int[] chromosomeProbeIndices : manifest.positions().groupByChromosome()) {
        double remainingProbeCount = 0;
        for (int probeIndex : chromosomeProbeIndices) {
          if (remainingProbeCount-- <= 0) {
            domainNumber++;
            remainingProbeCount =
                MEDIAN_PROBES_PER_DOMAIN * Math.exp(LOG_DOMAIN_SIZE_SD * random.nextGaussian());
          }
          writer.writeText(manifest.probeIds().get(probeIndex)).writeInteger(domainNumber).endRow();
        }
      }
    }
  }
}
