package org.cpgscore.simulation.study;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.ProbeFits;
import org.cpgscore.ewas.VariancePrior;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.registry.MethodRunner;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;

/**
 * Runs trials, each of which is one scenario of one replicate: fits the methods to a simulated
 * EWAS, as {@code run} does, and evaluates them in the test samples. Instances reuse their buffers
 * and are not thread-safe.
 */
final class TrialRunner {

  /**
   * The fraction of the memory budget for the test-sample buffers of all threads. Values that do
   * not fit are read from the source matrix.
   */
  private static final double BUFFER_MEMORY_FRACTION = 0.06;

  private final Population population;
  private final StudyPlan plan;
  private final ExecutionContext context;
  private final ProbeFits fits;
  private float[] valueBuffer = {};

  TrialRunner(Population population, StudyPlan plan, ExecutionContext context) {
    this.population = population;
    this.plan = plan;
    this.context = context;
    fits = ProbeFits.allocate(population.cohort().getProbeCount());
  }

  /**
   * Returns the metric values ordered by score, then subset, then {@link ReplicateMetric}.
   *
   * @param ewas writes the fit of every probe to its argument
   * @param testIndices the indices of the test samples in the population
   */
  double[] runTrial(
      Consumer<ProbeFits> ewas, int[] testIndices, TraitSimulator.Trait trait, long seed) {
    ewas.accept(fits);
    VariancePrior prior = VariancePrior.estimatePrior(fits);
    int[] probeIndices = retainEligibleProbes(prior);
    List<String> probeIds = population.cohort().matrix().probeIds();
    SummaryStatistics statistics =
        EwasAnalysis.computeModeratedStatistics(
            "the EWAS", probeIds, fits, prior, context.executor());
    ReplicateEvaluator evaluator =
        new ReplicateEvaluator(
            plan.splitter().createOutcome(Indices.gather(trait.values(), testIndices), testIndices),
            Indices.gather(trait.liability(), testIndices),
            plan.analysis(),
            seed,
            context.withSilentLog());
    Cohort testCohort = population.cohort().selectProbes(probeIndices).selectSamples(testIndices);
    Optional<MethodInputs> aligned =
        plan.analysis().isThresholdingOnly()
            ? Optional.of(
                createInputs(
                    AlignedEwas.ofTopHits(statistics),
                    bufferValues(testCohort),
                    probeIndices,
                    seed))
            : alignInputs(statistics, testCohort, probeIndices, seed);
    if (probeIndices.length == 0 || aligned.isEmpty()) {
      return evaluator.createDefaultMetrics();
    }
    MethodInputs inputs = aligned.get();
    return evaluator.evaluateMethods(
        inputs,
        plan.analysis().methods().stream()
            .flatMap(method -> fitMethod(method, inputs).stream())
            .toList());
  }

  /**
   * Returns the indices of the probes that a method may use, and sets all other effects to NaN.
   * Computing p-values and reading rows dominate the cost of a trial, and thresholding needs both
   * for few probes. No eligible probe is lost, because a t statistic below the normal quantile has
   * a p-value above the threshold.
   */
  private int[] retainEligibleProbes(VariancePrior prior) {
    double maxThreshold = plan.analysis().settings().thresholding().getMaxThreshold();
    double minAbsoluteT =
        plan.analysis().isThresholdingOnly() ? NormalTails.computeZ(Math.log(maxThreshold)) : 0;
    IntStream.Builder retained = IntStream.builder();
    for (int probe = 0; probe < fits.getProbeCount(); probe++) {
      double t = fits.effect()[probe] / prior.computeStandardError(fits, probe);
      if (Double.isFinite(t) && Math.abs(t) >= minAbsoluteT) {
        retained.add(probe);
      } else {
        fits.effect()[probe] = Double.NaN;
      }
    }
    return retained.build().toArray();
  }

  /**
   * Aligns the EWAS for methods that standardise probes in the test samples. Returns empty if all
   * probes are constant in those samples.
   */
  private Optional<MethodInputs> alignInputs(
      SummaryStatistics statistics, Cohort testCohort, int[] probeIndices, long seed) {
    Cohort target =
        Cohort.computeMoments(testCohort.matrix(), testCohort.scale(), context.executor());
    // The probes are already sorted by ID, so alignment only drops constant probes.
    int[] variableProbes =
        Indices.gather(probeIndices, Indices.filter(probeIndices.length, target::hasVariance));
    if (variableProbes.length == 0) {
      return Optional.empty();
    }
    AlignedEwas.Options ewasOptions =
        new AlignedEwas.Options(OptionalDouble.empty(), AlignedEwas.EffectUsage.GIVEN);
    AlignedStudy study =
        AlignedStudy.align(
            List.of(new EwasInput(statistics, ewasOptions)),
            target,
            Optional.empty(),
            Optional.empty(),
            RunLog.createSilent());
    return Optional.of(createInputs(study.getPrimaryEwas(), study.target(), variableProbes, seed));
  }

  private MethodInputs createInputs(
      AlignedEwas effects, Cohort target, int[] probeIndices, long seed) {
    return new MethodInputs(
        new AlignedStudy(
            target,
            List.of(effects),
            Optional.empty(),
            population.positions().map(positions -> positions.selectProbes(probeIndices))),
        Families.createSingletons(target.matrix().sampleIds()),
        population.regions().map(grouping -> grouping.selectProbes(probeIndices)),
        population.blocks().map(grouping -> grouping.selectProbes(probeIndices)),
        seed);
  }

  /**
   * Copies the values of {@code testCohort} to a contiguous buffer if they fit, because every
   * method reads them.
   */
  private Cohort bufferValues(Cohort testCohort) {
    MethylationMatrix view = testCohort.matrix();
    int sampleCount = view.getSampleCount();
    long valueCount = (long) view.getProbeCount() * sampleCount;
    double bytesPerThread =
        BUFFER_MEMORY_FRACTION
            * context.memory().getTotalBytes()
            / context.executor().getThreadCount();
    int maxValueCount = (int) Math.min(1 << 30, bytesPerThread / Float.BYTES);
    if (valueCount > maxValueCount) {
      return testCohort;
    }
    if (valueBuffer.length < valueCount) {
      valueBuffer = new float[(int) Math.min(maxValueCount, valueCount * 3 / 2)];
    }
    float[] values = valueBuffer;
    for (int probe = 0; probe < view.getProbeCount(); probe++) {
      view.readRow(probe, values, probe * sampleCount);
    }
    MethylationMatrix.RowSource rowSource =
        (probe, destination, offset) ->
            System.arraycopy(values, probe * sampleCount, destination, offset, sampleCount);
    return new Cohort(
        new MethylationMatrix(view.name(), view.probeIds(), view.sampleIds(), rowSource),
        testCohort.scale(),
        testCohort.mean(),
        testCohort.sd(),
        testCohort.missingCounts());
  }

  private Optional<MethodResult> fitMethod(MethodName method, MethodInputs inputs) {
    try {
      return Optional.of(
          new MethodRunner(plan.analysis().settings())
              .runMethod(method, inputs, 0, context.withSilentLog()));
    } catch (MethodNotApplicableException e) {
      context
          .log()
          .addWarning(
              "Method %s produced no score in some replicates: %s.", method.id(), e.getReason());
      return Optional.empty();
    }
  }
}
