package org.cpgscore.align;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;

class SexChromosomeFilterTest {

  private static final List<String> PROBE_IDS =
      List.of("cg00000001", "cg00000002", "cg00000003", "cg00000004");

  private static ProbePositions createPositions(String... chromosomes) {
    return ProbePositions.of(
        "manifest", GenomeBuild.UNKNOWN, List.of(chromosomes), new int[] {1, 2, 3, 4});
  }

  private static List<String> filterProbes(
      ProbePositions ewasPositions, ProbePositions manifestPositions) {
    double[] values = {1, 2, 3, 4};
    SummaryStatistics stats =
        new SummaryStatistics(
            "ewas",
            PROBE_IDS,
            values,
            values,
            values,
            values,
            values,
            Optional.ofNullable(ewasPositions),
            Map.of());
    return SexChromosomeFilter.dropSexChromosomeProbes(
            stats,
            Optional.ofNullable(manifestPositions)
                .map(positions -> new Manifest(PROBE_IDS, positions)),
            RunLog.createSilent())
        .probeIds();
  }

  @Test
  void dropsProbesOnXAndYByManifestOrElseByEwasColumns() {
    ProbePositions positions = createPositions("1", "X", Chromosomes.NONE, "Y");
    assertThat(filterProbes(null, positions)).containsExactly("cg00000001", "cg00000003");
    assertThat(filterProbes(positions, null)).containsExactly("cg00000001", "cg00000003");
    assertThat(filterProbes(null, null)).isEqualTo(PROBE_IDS);
  }

  @Test
  void rejectsEwasWithoutAutosomalProbes() {
    assertThatThrownBy(() -> filterProbes(null, createPositions("X", "X", "X", "Y")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(Parameter.KEEP_SEX_CHROMOSOMES.toString());
  }
}
