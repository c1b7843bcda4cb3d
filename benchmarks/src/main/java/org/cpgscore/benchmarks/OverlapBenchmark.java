package org.cpgscore.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.qc.OverlapCheck;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.simulation.synthetic.SyntheticStudy.Architecture;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;

/**
 * Counts how often the sample overlap check is positive when none, half and all of the target's
 * samples are in the EWAS. The EWAS of every second replicate adjusts for 10 principal components.
 *
 * <p>Arguments: the number of replicates; then, to use random splits of a real cohort instead of
 * synthetic cohorts, its matrix, its phenotype file and the names of numeric traits.
 */
public final class OverlapBenchmark {
  private static final int PROBE_COUNT = 4000;
  private static final int TARGET_SIZE = 300;
  private static final int COMPONENT_COUNT = 10;

  /** Samples in random order, of which the first {@code discoverySize} are in the EWAS. */
  private record SamplePool(MethylationMatrix betas, double[] trait, int discoverySize) {}

  private OverlapBenchmark() {}

  /** Prints a Markdown table. */
  public static void main(String[] args) {
    int replicateCount = Integer.parseInt(args[0]);
    System.out.println(
        "| Trait | Positive, no overlap | Half | Complete | Inconclusive, no overlap |\n"
            + "|---|---|---|---|---|");
    try (ExecutionContext context = ExecutionContext.create()) {
      if (args.length == 1) {
        measureSyntheticScenarios(replicateCount, context);
      } else {
        MethylationMatrix betas =
            MatrixReader.readMatrix(List.of(InputSource.parse(args[1])), _ -> true, context);
        for (String trait : Arrays.copyOfRange(args, 3, args.length)) {
          Outcome outcome =
              PhenotypeLoader.loadPhenotypes(
                      PhenotypeOptions.of(List.of(InputSource.parse(args[2])), Optional.of(trait)),
                      betas.sampleIds(),
                      context.log())
                  .outcome()
                  .orElseThrow();
          measureScenario(
              trait, replicateCount, seed -> splitCohort(betas, outcome, seed), context);
        }
      }
    }
  }

  private static void measureSyntheticScenarios(int replicateCount, ExecutionContext context) {
    for (int discoverySize : new int[] {1000, 8000}) {
      for (Architecture architecture :
          List.of(
              new Architecture.Causal(50, 0.5),
              new Architecture.Exposure(0.1, 0.1),
              new Architecture.Exposure(1, 0.01),
              new Architecture.Exposure(1, 0.03))) {
        measureScenario(
            architecture + ", EWAS of " + discoverySize,
            replicateCount,
            seed -> simulatePool(architecture, discoverySize, seed),
            context);
      }
    }
  }

  private static SamplePool simulatePool(Architecture architecture, int discoverySize, int seed) {
    SyntheticStudy.SimulatedCohort cohort =
        new SyntheticStudy(ProbeLayout.generate(PROBE_COUNT, seed), architecture, seed)
            .simulateCohort("P", discoverySize + TARGET_SIZE);
    MethylationMatrix betas = cohort.betas();
    float[][] rows =
        IntStream.range(0, PROBE_COUNT).mapToObj(betas::copyRow).toArray(float[][]::new);
    return new SamplePool(
        MethylationMatrix.of("betas", betas.probeIds(), betas.sampleIds(), rows),
        cohort.trait(),
        discoverySize);
  }

  private static SamplePool splitCohort(MethylationMatrix betas, Outcome outcome, int seed) {
    int[] permutation =
        Indices.createPermutation(
            outcome.getSampleCount(), RandomStreams.createStream(seed, "split", 0));
    return new SamplePool(
        betas.selectSamples(Indices.gather(outcome.getSampleIndices(), permutation)),
        Indices.gather(outcome.getWorkingResponse(), permutation),
        permutation.length * 2 / 3);
  }

  private static void measureScenario(
      String name,
      int replicateCount,
      IntFunction<SamplePool> poolFactory,
      ExecutionContext context) {
    List<List<OverlapResult>> results =
        context
            .executor()
            .map(
                replicateCount,
                seed -> checkOverlapLevels(poolFactory.apply(seed), seed % 2 == 1, context));
    StringBuilder row = new StringBuilder("| " + name);
    for (int overlapLevel = 0; overlapLevel < 3; overlapLevel++) {
      row.append(" | ")
          .append(countFindings(results, overlapLevel, OverlapResult.Finding.SUSPECTED))
          .append('/')
          .append(replicateCount);
    }
    System.out.println(
        row + " | " + countFindings(results, 0, OverlapResult.Finding.INCONCLUSIVE) + " |");
  }

  private static long countFindings(
      List<List<OverlapResult>> results, int overlapLevel, OverlapResult.Finding finding) {
    return results.stream()
        .filter(result -> result.get(overlapLevel).classify() == finding)
        .count();
  }

  private static List<OverlapResult> checkOverlapLevels(
      SamplePool pool, boolean adjusted, ExecutionContext context) {
    SummaryStatistics ewas = runEwas(pool, adjusted, context);
    int targetSize = pool.trait.length - pool.discoverySize;
    return IntStream.of(0, targetSize / 2, targetSize)
        .mapToObj(overlapSize -> {
          int[] sampleIndices =
              IntStream.range(0, targetSize)
                  .map(i -> pool.discoverySize - overlapSize + i)
                  .toArray();
          Cohort target =
              Cohort.computeMoments(
                  pool.betas.selectSamples(sampleIndices), Scale.BETA, context.executor());
          AlignedStudy study =
              AlignedStudy.align(
                  List.of(new EwasInput(ewas, AlignedEwas.Options.DEFAULT)),
                  target,
                  Optional.empty(),
                  Optional.empty(),
                  context.log());
          return OverlapCheck.checkOverlap(
              study,
              ContinuousOutcome.of("trait", Indices.gather(pool.trait, sampleIndices)),
              context);
        })
        .toList();
  }

  private static SummaryStatistics runEwas(
      SamplePool pool, boolean adjusted, ExecutionContext context) {
    MethylationMatrix betas = pool.betas.selectSamples(Indices.range(pool.discoverySize));
    List<NumericVariable> covariates = List.of();
    if (adjusted) {
      PrincipalComponents components =
          PrincipalComponents.computeComponents(
              Cohort.computeMoments(betas, Scale.BETA, context.executor()),
              new PrincipalComponents.Options(COMPONENT_COUNT, true, 4),
              context);
      covariates =
          Arrays.stream(components.vectors())
              .map(vector -> new NumericVariable("PC", vector))
              .toList();
    }
    NumericVariable trait =
        new NumericVariable("trait", Arrays.copyOf(pool.trait, pool.discoverySize));
    return EwasAnalysis.runLeastSquares(
        betas, DesignMatrix.createWithTestedTerm(trait, covariates), context.executor());
  }
}
