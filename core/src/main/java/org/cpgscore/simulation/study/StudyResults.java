package org.cpgscore.simulation.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** The metrics of all replicates of a simulation study. */
public final class StudyResults {

  /** A mean over replicates and its Monte Carlo standard error, which is NaN for one replicate. */
  public record Mean(double value, double se) {
    static Mean estimateMean(double[] values) {
      return new Mean(Statistics.mean(values), Statistics.sd(values) / Math.sqrt(values.length));
    }
  }

  /** The metrics of one score in one subset under one scenario. */
  public final class Cell {
    private final int scenarioIndex;
    private final int scoreIndex;
    private final int subsetIndex;

    private Cell(int scenarioIndex, int scoreIndex, int subsetIndex) {
      this.scenarioIndex = scenarioIndex;
      this.scoreIndex = scoreIndex;
      this.subsetIndex = subsetIndex;
    }

    public Scenario getScenario() {
      return plan.scenarios().get(scenarioIndex);
    }

    public String getScoreName() {
      return scoreNames.get(scoreIndex);
    }

    public SampleSubset getSubset() {
      return subsets.get(subsetIndex);
    }

    public double getValue(ReplicateMetric metric, int replicate) {
      int trialIndex = replicate * plan.scenarios().size() + scenarioIndex;
      int cellIndex = (trialIndex * scoreNames.size() + scoreIndex) * subsets.size() + subsetIndex;
      return metricValues[cellIndex * METRIC_COUNT + metric.getIndex()];
    }

    /** Returns the value of {@code metric} in each replicate. */
    public double[] getValues(ReplicateMetric metric) {
      return IntStream.range(0, plan.replicateCount())
          .mapToDouble(replicate -> getValue(metric, replicate))
          .toArray();
    }

    public Mean computeMean(ReplicateMetric metric) {
      return Mean.estimateMean(getValues(metric));
    }

    /**
     * Returns the mean paired difference in {@code metric} between this score and the first score.
     */
    public Mean computeGain(ReplicateMetric metric) {
      double[] gains = getValues(metric);
      VectorKernels.addScaled(-1, new Cell(scenarioIndex, 0, subsetIndex).getValues(metric), gains);
      return Mean.estimateMean(gains);
    }

    /** Returns the fraction of replicates in which {@code pValueMetric} is at most alpha. */
    public double computeRejectionRate(ReplicateMetric pValueMetric) {
      double alpha = plan.analysis().alpha();
      return (double) Arrays.stream(getValues(pValueMetric)).filter(value -> value <= alpha).count()
          / plan.replicateCount();
    }

    /** Returns the number of replicates in which the method produced no score. */
    public long countFailures() {
      return Arrays.stream(getValues(ReplicateMetric.P)).filter(Double::isNaN).count();
    }
  }

  private static final int METRIC_COUNT = ReplicateMetric.values().length;

  private final StudyPlan plan;
  private final double[] metricValues;
  private final List<String> scoreNames;
  private final List<SampleSubset> subsets;

  /**
   * Concatenates {@code batches}, the results of {@link ReplicateRunner#runBatch} in batch order.
   */
  public StudyResults(StudyPlan plan, List<double[]> batches) {
    this.plan = plan;
    metricValues = batches.stream().flatMapToDouble(Arrays::stream).toArray();
    scoreNames = plan.analysis().getScoreNames();
    subsets = plan.splitter().createSubsets();
  }

  public StudyPlan getPlan() {
    return plan;
  }

  public List<SampleSubset> getSubsets() {
    return subsets;
  }

  /** Returns the cells ordered by scenario, then score, then subset. */
  public List<Cell> getCells() {
    List<Cell> cells = new ArrayList<>();
    for (int scenarioIndex = 0; scenarioIndex < plan.scenarios().size(); scenarioIndex++) {
      for (int scoreIndex = 0; scoreIndex < scoreNames.size(); scoreIndex++) {
        for (int subsetIndex = 0; subsetIndex < subsets.size(); subsetIndex++) {
          cells.add(new Cell(scenarioIndex, scoreIndex, subsetIndex));
        }
      }
    }
    return cells;
  }

  /** Returns the cells of the test samples that belong to the training group. */
  public List<Cell> getTrainingGroupCells() {
    SampleSplitter splitter = plan.splitter();
    int trainingSubsetIndex =
        Indices.filter(splitter.trainingGroup(), group -> splitter.testSizes()[group] > 0).length;
    return getCells().stream().filter(cell -> cell.subsetIndex == trainingSubsetIndex).toList();
  }
}
