package org.cpgscore.workflow.input;

import java.util.Locale;
import java.util.Optional;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.genome.RegionList;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodInputs.ProbeGrouping;
import org.cpgscore.regions.CoMeBack;
import org.cpgscore.regions.IntervalRegions;
import org.cpgscore.regions.RandomRegions;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * Groups the probes of a matrix by any {@link Strategy} that {@code options} support.
 *
 * @param groups the sample indices of each ancestry group, whose mean differences are removed
 *     before probes are correlated
 */
public record RegionFinder(
    MethylationMatrix matrix,
    Optional<ProbePositions> positions,
    Optional<int[][]> groups,
    RegionOptions options,
    long seed,
    ExecutionContext context) {

  /** A way to group probes. */
  public enum Strategy {
    /** CoMeBack in this cohort, merged with the list of regions if there is one. */
    COMEBACK,
    /** Runs of positively correlated probes within a fixed distance. */
    WINDOW,
    /** The intervals, or the list, in the blocks file. */
    BED,
    /** Random blocks, as a null model. */
    RANDOM,
    /** The list of regions, unchanged. */
    LIST;

    public String getId() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns a finder with the same settings for other probes of the same samples. */
  public RegionFinder withProbes(MethylationMatrix otherMatrix, ProbePositions otherPositions) {
    return new RegionFinder(
        otherMatrix, Optional.of(otherPositions), groups, options, seed, context);
  }

  public Regions findRegions(Strategy strategy) {
    return switch (strategy) {
      case COMEBACK -> {
        InputSource genome = requireInput(options.genome(), strategy, Parameter.GENOME);
        Regions cohortRegions =
            createCoMeBack(strategy)
                .findRegions(GenomeReader.readGenome(genome, context.log()), options.comeback());
        yield options
            .regions()
            .map(list -> cohortRegions.mergeWithReference(readRegions(list)))
            .orElse(cohortRegions);
      }
      case WINDOW -> createCoMeBack(strategy).findWindows(options.window());
      case BED -> readRegions(requireInput(options.blocks(), strategy, Parameter.BLOCKS));
      case LIST -> readRegions(requireInput(options.regions(), strategy, Parameter.REGIONS));
      case RANDOM -> drawRandomRegions();
    };
  }

  /** Returns the regions of {@code strategy} with a description of the settings that were used. */
  public ProbeGrouping findGrouping(Strategy strategy) {
    Regions regions = findRegions(strategy);
    String description =
        switch (strategy) {
          case COMEBACK -> describeCoMeBack();
          case WINDOW -> Messages.format("runs of probes at most %,d bp apart", options.window());
          case BED -> "the blocks of " + options.blocks().orElseThrow().getName();
          case LIST -> "a reference list of regions";
          case RANDOM -> "random blocks";
        };
    return new ProbeGrouping(regions, description);
  }

  private String describeCoMeBack() {
    CoMeBack.Options comeback = options.comeback();
    return Messages.format(
        "CoMeBack regions, which linked adjacent probes at most %,d bp apart, with a genomic CpG at"
            + " least every %,d bp between them and a %s correlation above %s%s%s",
        comeback.maxDistance(),
        comeback.maxCpgGap(),
        comeback.correlation() == ProbeCorrelator.Kind.PEARSON ? "Pearson" : "Spearman",
        comeback.minR().isPresent()
            ? MethodDescription.formatSetting(comeback.minR().getAsDouble())
            : "a cut-off determined by the sample size",
        comeback.minRDense().isPresent()
            ? " ("
                + MethodDescription.formatSetting(comeback.minRDense().getAsDouble())
                + " where CpGs are dense)"
            : "",
        options.regions().isPresent() ? ", merged with a reference list" : "");
  }

  /** Draws over the probes in order of ID, so that the row order of the file has no effect. */
  private Regions drawRandomRegions() {
    int[] labels = new int[matrix.getProbeCount()];
    int[] drawnLabels = RandomRegions.drawRegions(labels.length, seed).labels();
    int[] orderById = ProbeIds.sortIndices(matrix.probeIds());
    for (int i = 0; i < labels.length; i++) {
      labels[orderById[i]] = drawnLabels[i];
    }
    return new Regions(labels);
  }

  private CoMeBack createCoMeBack(Strategy strategy) {
    return new CoMeBack(
        matrix, requireInput(positions, strategy, Parameter.MANIFEST), groups, context);
  }

  private Regions readRegions(InputSource source) {
    return switch (RegionDefinitionReader.readRegionDefinition(source)) {
      case RegionList list -> Regions.of(list, matrix.probeIds());
      case GenomicIntervals intervals ->
          IntervalRegions.assignProbes(
              intervals, requireInput(positions, Strategy.BED, Parameter.MANIFEST), context.log());
    };
  }

  private static <T> T requireInput(Optional<T> input, Strategy strategy, Parameter parameter) {
    return input.orElseThrow(
        () -> InputException.of("Grouping probes by %s requires %s.", strategy.getId(), parameter));
  }
}
