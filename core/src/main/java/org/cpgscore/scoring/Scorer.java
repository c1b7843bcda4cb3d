package org.cpgscore.scoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.data.Weights;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.stats.Indices;

/**
 * Applies weight sets to a matrix. Terms are summed in the order of the weights, in double
 * precision, so a sample's score depends neither on the layout of the file nor on the other samples
 * or weight sets.
 */
public final class Scorer {

  private static final int BLOCK_SIZE = 2048;

  /** The treatment of an absent probe or an NA cell. */
  public enum Fill {
    /** Imputes the weights' mean; else that of {@link Options#means}; else, if NA, the cohort's. */
    MEAN,
    /** As {@link #MEAN}, but omits the term of a probe that has no mean from any source. */
    OMIT,
    /** Imputes 0. */
    ZERO
  }

  /**
   * The settings of a scoring pass.
   *
   * @param scale the declared scale of the matrix; if present, values are converted to the weights'
   *     scale
   * @param means imputation values by base probe ID, on the weights' scale
   * @param minCoverage the minimum fraction of the {@link CoverageMeasure} that must have observed
   *     values
   */
  public record Options(
      Optional<Scale> scale, Map<String, Double> means, Fill fill, double minCoverage) {
    public static final Options DEFAULT = new Options(Optional.empty(), Map.of(), Fill.MEAN, 0.8);
  }

  private Scorer() {}

  /** Scores every sample of {@code matrix} with one weight set. */
  public static ScoringResult computeScores(
      Weights weights, MethylationMatrix matrix, Options options, ExecutionContext context) {
    return scoreAll(List.of(weights), matrix, options, context).getFirst();
  }

  /**
   * Scores every sample of {@code matrix} with each of {@code weightSets}, using one index of the
   * matrix's probes and one parallel pass. A weight set with insufficient coverage is NaN for all
   * samples.
   *
   * @throws InputException if every weight set has insufficient coverage, or if one requires
   *     another scale
   */
  public static List<ScoringResult> scoreAll(
      List<Weights> weightSets,
      MethylationMatrix matrix,
      Options options,
      ExecutionContext context) {
    if (weightSets.isEmpty()) {
      return List.of();
    }
    Scale matrixScale = options.scale.orElseGet(() -> MatrixScales.detectScale(matrix));
    int[] allRows = matchTerms(weightSets, matrix);
    List<AlignedWeights> aligned = new ArrayList<>();
    List<WeightedSumKernel.Block> blocks = new ArrayList<>();
    int offset = 0;
    for (Weights weights : weightSets) {
      int[] rows = Arrays.copyOfRange(allRows, offset, offset + weights.size());
      offset += weights.size();
      AlignedWeights set = new AlignedWeights(weights, rows, matrix, matrixScale, options);
      for (IndexRange range : IndexRange.partition(rows.length, BLOCK_SIZE)) {
        blocks.add(set.createBlock(aligned.size(), range));
      }
      aligned.add(set);
    }
    if (aligned.stream().noneMatch(AlignedWeights::hasCoverage)) {
      throw InputException.of("%s", aligned.getFirst().describeLowCoverage());
    }
    aligned.stream().filter(AlignedWeights::hasCoverage).forEach(AlignedWeights::requireSameScale);
    // Weight sets that list the same probes then read each row while it is still cached.
    blocks.sort(Comparator.comparingInt(WeightedSumKernel.Block::firstIndex));

    List<PartialSums> totals =
        aligned.stream().map(_ -> new PartialSums(matrix.getSampleCount())).toList();
    WeightedSumKernel kernel = new WeightedSumKernel(matrix, matrixScale);
    context
        .executor()
        .runPass(
            blocks,
            () -> kernel::sumBlock,
            (WeightedSumKernel.Block block, PartialSums sums) ->
                totals.get(block.setIndex()).addAll(sums));
    return IntStream.range(0, aligned.size())
        .mapToObj(i -> aligned.get(i).createResult(totals.get(i), context.log()))
        .toList();
  }

  /** Returns each term's row, or −1. A replicate that has no row of its own uses its base ID's. */
  private static int[] matchTerms(List<Weights> weightSets, MethylationMatrix matrix) {
    List<WeightTerm> terms =
        weightSets.stream()
            .flatMap(weights -> weights.probes().stream())
            .map(WeightTerm::parseId)
            .toList();
    int[] rows =
        ProbeIds.matchIds(terms.stream().map(WeightTerm::probeId).toList(), matrix.probeIds());
    int[] unmatched = Indices.filter(rows.length, i -> rows[i] < 0 && terms.get(i).isReplicate());
    if (unmatched.length > 0) {
      int[] baseRows =
          ProbeIds.matchIds(
              Arrays.stream(unmatched).mapToObj(i -> terms.get(i).getBaseId()).toList(),
              matrix.probeIds());
      for (int k = 0; k < unmatched.length; k++) {
        rows[unmatched[k]] = baseRows[k];
      }
    }
    return rows;
  }
}
