package org.cpgscore.genome;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.cpgscore.ids.ProbeIds;

/** Detects the genome build from coordinates, because file names are often misleading. */
public final class GenomeBuildDetector {
  /** The cytosine positions in hg18, hg19 and hg38 of probes that are on every array. */
  private static final Map<String, List<Integer>> MARKER_POSITIONS =
      Map.of(
          "cg00000292", List.of(28_797_601, 28_890_100, 28_878_779),
          "cg03929796", List.of(52_206_880, 52_231_840, 52_197_824),
          "cg07955828", List.of(37_024_712, 37_591_298, 38_962_655),
          "cg11879188", List.of(135_139_729, 136_149_908, 133_274_492),
          "cg15743985", List.of(40_511_649, 35_819_809, 35_328_906),
          "cg19693403", List.of(121_445_574, 119_962_884, 120_244_037),
          "cg23653712", List.of(52_599_136, 52_904_379, 52_038_213),
          "cg27665659", List.of(100_584_315, 100_797_595, 101_154_314));

  private static final List<GenomeBuild> BUILDS =
      List.of(GenomeBuild.HG18, GenomeBuild.HG19, GenomeBuild.HG38);

  /** Lengths in hg19 and hg38 of chromosomes whose lengths differ by over 400 kb. */
  private static final Map<String, List<Integer>> CHROMOSOME_LENGTHS =
      Map.of(
          "2",
          List.of(243_199_373, 242_193_529),
          "8",
          List.of(146_364_022, 145_138_636),
          "9",
          List.of(141_213_431, 138_394_717),
          "10",
          List.of(135_534_747, 133_797_422),
          "17",
          List.of(81_195_210, 83_257_441),
          "18",
          List.of(78_077_248, 80_373_285),
          "20",
          List.of(63_025_520, 64_444_167),
          "21",
          List.of(48_129_895, 46_709_983),
          "22",
          List.of(51_304_566, 50_818_468));

  private GenomeBuildDetector() {}

  /**
   * Returns the build in which {@code probeId} is within 1 bp of {@code position}, or {@link
   * GenomeBuild#UNKNOWN} if there is none or it is not a marker probe.
   */
  public static GenomeBuild detectBuild(String probeId, int position) {
    List<Integer> markerPositions = MARKER_POSITIONS.get(ProbeIds.toBaseId(probeId));
    for (int i = 0; markerPositions != null && i < markerPositions.size(); i++) {
      if (Math.abs(markerPositions.get(i) - position) <= 1) {
        return BUILDS.get(i);
      }
    }
    return GenomeBuild.UNKNOWN;
  }

  /**
   * Returns hg19 or hg38 if, on some chromosome, {@code intervals} extend to positions that exist
   * only in that build, and no chromosome indicates the other; otherwise {@link
   * GenomeBuild#UNKNOWN}.
   */
  public static GenomeBuild detectBuild(List<GenomicIntervals.Interval> intervals) {
    List<GenomeBuild> votes = new ArrayList<>();
    CHROMOSOME_LENGTHS.forEach((chromosome, lengths) -> {
      int maxEnd =
          intervals.stream()
              .filter(interval -> interval.chromosome().equals(chromosome))
              // A round end may be that of a fixed window that overhangs the chromosome.
              .mapToInt(
                  interval -> interval.end() % 10_000 == 0 ? interval.start() : interval.end())
              .max()
              .orElse(0);
      if (maxEnd <= lengths.getFirst() != maxEnd <= lengths.getLast()) {
        votes.add(maxEnd <= lengths.getFirst() ? GenomeBuild.HG19 : GenomeBuild.HG38);
      }
    });
    return Set.copyOf(votes).size() == 1 ? votes.getFirst() : GenomeBuild.UNKNOWN;
  }
}
