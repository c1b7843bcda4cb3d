package org.cpgscore.methods.thresholding;

import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.Requirement;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;

/** Lets each retained probe remove its correlated neighbours: method {@code pt}. */
public final class CorrelationPruning implements PruningStrategy {

  private static final MethodDescriptor DESCRIPTOR =
      new MethodDescriptor(
          MethodName.PT,
          2,
          Set.of(Requirement.POSITIONS),
          Set.of(
              Parameter.THRESHOLDS,
              Parameter.WEIGHT,
              Parameter.PRUNE_DISTANCE,
              Parameter.PRUNE_R2));

  private final ThresholdOptions options;

  public CorrelationPruning(ThresholdOptions options) {
    this.options = options;
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public boolean[] findPrunedRanks(
      int[] rankedProbes, MethodInputs inputs, ParallelExecutor executor) {
    ProbePositions positions = inputs.study().positions().orElseThrow().selectProbes(rankedProbes);
    ChromosomePruner pruner =
        new ChromosomePruner(
            new ProbeCorrelator(
                inputs.study().getCorrelationCohort().matrix(),
                ProbeCorrelator.Kind.PEARSON,
                Optional.empty()),
            rankedProbes,
            positions.coordinates(),
            Math.sqrt(options.pruneR2()),
            options.pruneDistance());
    boolean[] isPruned = new boolean[rankedProbes.length];
    executor.runPass(
        List.of(positions.groupByChromosome()),
        () -> pruner::pruneChromosome,
        (int[] ranks, BitSet pruned) -> pruned.stream().forEach(i -> isPruned[ranks[i]] = true));
    return isPruned;
  }

  @Override
  public MethodDescription appendDescription(MethodDescription description, MethodInputs inputs) {
    return description.withSentence(
        "Method pt pruned probes that lay within %,d bp of a more significant probe and had r² > %s"
            + " with it.",
        options.pruneDistance(), MethodDescription.formatSetting(options.pruneR2()));
  }

  /**
   * The work of one pass. {@code rankedProbes} and {@code coordinatesByRank} are indexed by rank.
   */
  private record ChromosomePruner(
      ProbeCorrelator correlator,
      int[] rankedProbes,
      int[] coordinatesByRank,
      double maxCorrelation,
      int maxDistance)
      implements Serializable {

    /**
     * Returns the indices in {@code ranks} of the probes to remove.
     *
     * @param ranks the ranks of one chromosome's probes, in order of position
     */
    BitSet pruneChromosome(int[] ranks) {
      int[] coordinates = Indices.gather(coordinatesByRank, ranks);
      BitSet pruned = new BitSet();
      ProbeCorrelator.ProbeBuffer lead = correlator.createBuffer();
      ProbeCorrelator.ProbeBuffer neighbour = correlator.createBuffer();
      int[] order = orderByCluster(ranks, coordinates);
      for (int step = 0; step < order.length; step++) {
        int prefetchStep = Math.min(step + MethylationMatrix.PREFETCH_DISTANCE, order.length - 1);
        correlator.prefetchRow(rankedProbes[ranks[order[prefetchStep]]]);
        int i = order[step];
        if (pruned.get(i)) {
          continue;
        }
        int first = i;
        while (first > 0 && coordinates[i] - coordinates[first - 1] <= maxDistance) {
          first--;
        }
        boolean isLeadLoaded = false;
        for (int j = first;
            j < ranks.length && coordinates[j] - coordinates[i] <= maxDistance;
            j++) {
          if (ranks[j] > ranks[i] && !pruned.get(j)) {
            if (!isLeadLoaded) {
              correlator.loadRow(rankedProbes[ranks[i]], lead);
              isLeadLoaded = true;
            }
            correlator.loadRow(rankedProbes[ranks[j]], neighbour);
            double r = correlator.computeCorrelation(lead, neighbour, maxCorrelation);
            pruned.set(j, Math.abs(r) > maxCorrelation);
          }
        }
      }
      return pruned;
    }

    /**
     * Returns the indices of the probes that have a neighbour, cluster by cluster and by rank
     * within each. Clusters are independent, and this order reads each row from disk only once.
     */
    private int[] orderByCluster(int[] ranks, int[] coordinates) {
      IntStream.Builder order = IntStream.builder();
      for (int from = 0, to = 1; to <= ranks.length; to++) {
        if (to == ranks.length || coordinates[to] - coordinates[to - 1] > maxDistance) {
          if (to - from > 1) {
            for (int i :
                Indices.argsort(Arrays.stream(ranks, from, to).asDoubleStream().toArray())) {
              order.add(from + i);
            }
          }
          from = to;
        }
      }
      return order.build().toArray();
    }
  }
}
