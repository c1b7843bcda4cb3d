package org.cpgscore.simulation.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.ewas.ProbeFits;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * Runs the simulation study of Chen et al. 2023 (Epigenetics 18:2187172) in batches of replicates.
 * A batch depends only on the seed and its index, so a study can resume after any batch.
 */
public final class ReplicateRunner {
  /**
   * The maximum number of probe fits in memory, summed over the trials of a batch; 8 bytes each.
   */
  private static final int MAX_FITS_PER_BATCH = 1 << 24;

  private static final int MAX_TRIALS_PER_BATCH = 40;

  /**
   * The inputs of one scenario of one replicate.
   *
   * @param trainingIndices the indices of the EWAS samples in the training pool
   */
  private record Trial(
      long seed, SampleSplitter.Split split, int[] trainingIndices, TraitSimulator.Trait trait) {}

  private final Population population;
  private final StudyPlan plan;
  private final ExecutionContext context;
  private final Queue<TrialRunner> idleRunners = new ConcurrentLinkedQueue<>();
  private final TraitSimulator traitSimulator;
  private final int[] trainingPool;
  private final int batchSize;

  /**
   * Creates a runner for {@code plan}.
   *
   * @throws org.cpgscore.runtime.InputException if {@code population} has too few regions or
   *     singleton probes for a scenario
   */
  public ReplicateRunner(Population population, StudyPlan plan, ExecutionContext context) {
    this.context = context;
    this.population = population;
    this.plan = plan;
    traitSimulator = new TraitSimulator(population, plan.traitOptions(), plan.scenarios());
    trainingPool = plan.splitter().getTrainingPool();
    int maxTrialCount =
        Math.min(MAX_TRIALS_PER_BATCH, MAX_FITS_PER_BATCH / population.cohort().getProbeCount());
    batchSize =
        plan.analysis().isBatchable() ? Math.max(1, maxTrialCount / plan.scenarios().size()) : 1;
  }

  public int getBatchCount() {
    return Math.ceilDiv(plan.replicateCount(), batchSize);
  }

  /** Returns the concatenated metric values of the replicates in batch {@code batchIndex}. */
  public double[] runBatch(int batchIndex) {
    List<Trial> trials =
        IntStream.range(
                batchIndex * batchSize,
                Math.min(plan.replicateCount(), (batchIndex + 1) * batchSize))
            .mapToObj(this::drawTrials)
            .flatMap(List::stream)
            .toList();
    IntFunction<Consumer<ProbeFits>> ewasByTrial =
        plan.analysis().estimator() == EwasKernel.Estimator.LEAST_SQUARES
            ? fitLeastSquaresBatch(trials)
            : trialIndex -> fits -> fits.copyBlock(0, fitRobustEwas(trials.get(trialIndex)));
    IntFunction<double[]> trialTask =
        trialIndex -> {
          Trial trial = trials.get(trialIndex);
          TrialRunner runner =
              Objects.requireNonNullElseGet(
                  idleRunners.poll(), () -> new TrialRunner(population, plan, context));
          double[] metricValues =
              runner.runTrial(
                  ewasByTrial.apply(trialIndex),
                  trial.split.testIndices(),
                  trial.trait,
                  trial.seed);
          idleRunners.add(runner);
          return metricValues;
        };
    // Other analyses use the whole memory budget and all threads, so they run sequentially.
    List<double[]> metricValues =
        plan.analysis().isBatchable()
            ? context.executor().map(trials.size(), trialTask)
            : IntStream.range(0, trials.size()).mapToObj(trialTask).toList();
    return metricValues.stream().flatMapToDouble(Arrays::stream).toArray();
  }

  private List<Trial> drawTrials(int replicate) {
    long seed = RandomStreams.deriveSeed(plan.analysis().seed(), "replicate", replicate);
    SampleSplitter.Split split =
        plan.splitter().drawSplit(RandomStreams.createStream(seed, "split", 0));
    return plan.scenarios().stream()
        .map(scenario ->
            new Trial(
                seed,
                split,
                split.getTrainingIndices(scenario.trainingSize()),
                traitSimulator.simulateTrait(scenario, seed)))
        .toList();
  }

  private IntFunction<Consumer<ProbeFits>> fitLeastSquaresBatch(List<Trial> trials) {
    List<EwasBatch.SampleSet> sampleSets = new ArrayList<>();
    for (Trial trial : trials) {
      if (sampleSets.isEmpty()
          || !Arrays.equals(sampleSets.getLast().sampleIndices(), trial.trainingIndices)) {
        sampleSets.add(new EwasBatch.SampleSet(trial.trainingIndices, new ArrayList<>()));
      }
      sampleSets.getLast().traits().add(Indices.gather(trial.trait.values(), trainingPool));
    }
    EwasBatch ewasBatch =
        new EwasBatch(
            population.cohort().selectSamples(trainingPool),
            gatherCovariates(trainingPool),
            sampleSets,
            context.executor());
    return trialIndex -> fits -> ewasBatch.copyFits(trialIndex, fits);
  }

  /**
   * Fits the EWAS of one trial. Huber weights differ by probe and trait, so trials cannot be
   * batched.
   */
  private ProbeFits fitRobustEwas(Trial trial) {
    int[] sampleIndices = Indices.gather(trainingPool, trial.trainingIndices);
    List<NumericVariable> independentCovariates =
        OrthonormalBasis.orthonormaliseColumns(
                List.of(OrthonormalBasis.createInterceptColumn(sampleIndices.length)))
            .addColumns(gatherCovariates(sampleIndices))
            .stream()
            .map(values -> new NumericVariable("covariate", values))
            .toList();
    DesignMatrix design =
        DesignMatrix.createWithTestedTerm(
            new NumericVariable("trait", Indices.gather(trial.trait.values(), sampleIndices)),
            independentCovariates);
    Cohort cohort = population.cohort().selectSamples(sampleIndices);
    MethylationMatrix measured = cohort.matrix();
    MethylationMatrix meanImputed = measured.withRowSource(cohort::readCentred);
    return EwasAnalysis.fitProbes(
        meanImputed, design, EwasKernel.Estimator.HUBER, context.withSilentLog());
  }

  private List<double[]> gatherCovariates(int[] sampleIndices) {
    return population.covariates().stream()
        .map(covariate -> Indices.gather(covariate.values(), sampleIndices))
        .toList();
  }
}
