package org.cpgscore.qc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CohortFingerprintTest {
  private static final int SAMPLE_COUNT = 400;
  private static final List<String> PROBE_IDS =
      IntStream.range(0, 80).mapToObj(i -> "cg" + (10_000_000 + i)).toList();

  /**
   * Returns samples 1-A to n-A, whose first third is shifted by {@code meanShift} SDs on average.
   */
  private static MethylationMatrix simulateCohort(int sampleCount, long seed, double meanShift) {
    SplittableRandom random = new SplittableRandom(seed);
    float[][] rows = new float[PROBE_IDS.size()][sampleCount];
    for (int probe = 0; probe < rows.length; probe++) {
      double shift = meanShift * new SplittableRandom(probe).nextExponential();
      for (int i = 0; i < sampleCount; i++) {
        rows[probe][i] = (float) (random.nextGaussian() + (3 * i < sampleCount ? shift : 0));
      }
    }
    return MethylationMatrix.of(
        "cohort",
        PROBE_IDS,
        IntStream.rangeClosed(1, sampleCount).mapToObj(i -> i + "-A").toList(),
        rows);
  }

  private static MethylationMatrix renameSamples(
      MethylationMatrix matrix, UnaryOperator<String> renamer) {
    return new MethylationMatrix(
        "renamed",
        matrix.probeIds(),
        matrix.sampleIds().stream().map(renamer).toList(),
        matrix.rowSource());
  }

  private static CohortFingerprint.MatchResult compareCohorts(
      MethylationMatrix ewas, MethylationMatrix target) {
    return CohortFingerprint.computeFingerprint(ewas).orElseThrow().compareWith(target);
  }

  @Property(seed = "1", tries = 20, edgeCases = EdgeCasesMode.NONE)
  void matchesSameSamplesRegardlessOfOrderAndIds(
      @ForAll @IntRange(min = 8, max = SAMPLE_COUNT) int sampleCount, @ForAll long seed) {
    MethylationMatrix matrix = simulateCohort(sampleCount, seed, 0);
    MethylationMatrix shuffled =
        matrix.selectSamples(Indices.createPermutation(sampleCount, new SplittableRandom(seed)));
    assertThat(compareCohorts(matrix, renameSamples(shuffled, id -> "other" + id)))
        .isEqualTo(CohortFingerprint.MatchResult.SHARED);
    assertThat(
            compareCohorts(
                matrix,
                renameSamples(shuffled, SampleIds::toRName).selectProbes(Indices.range(40))))
        .isEqualTo(CohortFingerprint.MatchResult.SHARED);
  }

  @Property(seed = "1", tries = 60, edgeCases = EdgeCasesMode.NONE)
  void doesNotMatchDisjointStratifiedCohortWithSameIds(
      @ForAll @IntRange(min = 8, max = SAMPLE_COUNT) int sampleCount,
      @ForAll @IntRange(max = 2) int meanShift,
      @ForAll int seed) {
    assertThat(
            compareCohorts(
                simulateCohort(sampleCount, seed, meanShift),
                simulateCohort(sampleCount, seed + 1L, meanShift)))
        .isEqualTo(CohortFingerprint.MatchResult.DISTINCT);
  }

  @Test
  void matchesHalfOverlapButNotOneSharedSample() {
    MethylationMatrix pooled = simulateCohort(2 * SAMPLE_COUNT, 1, 0);
    IntFunction<MethylationMatrix> window =
        first -> pooled.selectSamples(IntStream.range(first, first + SAMPLE_COUNT).toArray());
    assertThat(compareCohorts(window.apply(0), window.apply(SAMPLE_COUNT / 2)))
        .isEqualTo(CohortFingerprint.MatchResult.SHARED);
    assertThat(compareCohorts(window.apply(0), pooled))
        .isEqualTo(CohortFingerprint.MatchResult.SHARED);
    assertThat(compareCohorts(window.apply(0), window.apply(SAMPLE_COUNT - 1)))
        .isEqualTo(CohortFingerprint.MatchResult.DISTINCT);
  }

  @Test
  void metadataRoundTripsInVersion1Format() {
    BitSet keyedBits = BitSet.valueOf(new byte[] {(byte) 0xfb, (byte) 0xff});
    BitSet unkeyedBits = BitSet.valueOf(new byte[] {1, 2, 3});
    CohortFingerprint fingerprint =
        new CohortFingerprint(12, List.of("cg1", "ch.2"), keyedBits, unkeyedBits);
    String stored = "v1:12:cg1/ch.2:-_8:AQID";
    assertThat(CohortFingerprint.toMetadata(List.of(fingerprint, fingerprint)))
        .containsExactly(entry("fingerprint1", stored), entry("fingerprint2", stored));
    assertThat(CohortFingerprint.parseFingerprint("fingerprint1", stored, "ewas.tsv"))
        .isEqualTo(fingerprint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"v2:12:cg1:AQID:AQID", "v1:0:cg1:AQID:AQID", "v1:12:cg1:AQIDA:AQID", "v1:12:cg1"})
  void rejectsMalformedFingerprint(String stored) {
    assertThatThrownBy(() -> CohortFingerprint.parseFingerprint("fingerprint2", stored, "ewas.tsv"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("ewas.tsv", "#fingerprint2");
  }

  @Test
  void returnsUnknownWhenProbesAreMissing() {
    MethylationMatrix matrix = simulateCohort(50, 1, 0);
    assertThat(compareCohorts(matrix, matrix.selectProbes(Indices.range(3))))
        .isEqualTo(CohortFingerprint.MatchResult.UNKNOWN);
  }
}
