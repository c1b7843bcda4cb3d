package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.io.InputSource;
import org.cpgscore.regions.CoMeBack;

/**
 * The files and settings that position and group probes.
 *
 * @param regions a reference list of co-methylated regions; merged with the cohort's if there is a
 *     genome
 * @param blocks a BED file, or a list of probes with their blocks
 * @param window the width of windows, in base pairs
 */
public record RegionOptions(
    Optional<InputSource> manifest,
    Optional<InputSource> genome,
    Optional<InputSource> regions,
    Optional<InputSource> blocks,
    CoMeBack.Options comeback,
    int window) {

  public static final int DEFAULT_WINDOW = 20_000;
  public static final RegionOptions NONE = of(Optional.empty(), Optional.empty());

  /** Returns the default settings, with no list of regions or blocks. */
  public static RegionOptions of(Optional<InputSource> manifest, Optional<InputSource> genome) {
    return new RegionOptions(
        manifest,
        genome,
        Optional.empty(),
        Optional.empty(),
        CoMeBack.Options.DEFAULT,
        DEFAULT_WINDOW);
  }

  public List<InputSource> listInputs() {
    return Stream.of(manifest, genome, regions, blocks).flatMap(Optional::stream).toList();
  }
}
