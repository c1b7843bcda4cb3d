package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrelationBandTest {
  /** The sizes cover tiles that span blocks, incomplete tiles and blocks of several panels. */
  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "4", "5", "1 1 1 1 1", "2 1 3 2", "3 9 1 1 17 4", "3 515 2"})
  void matchesPairwisePearsonCorrelations(String blockSizes) {
    int[] sizes = Arrays.stream(blockSizes.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    int probeCount = Arrays.stream(sizes).sum();
    // Reversing the blocks makes row indices differ from probe indices.
    List<int[]> blocks = LdpredFixture.createBlocks(sizes).reversed();
    int[] probeIndices = blocks.stream().flatMapToInt(Arrays::stream).toArray();
    LdpredFixture fixture = new LdpredFixture(probeCount);
    double[][] expected = fixture.computeDenseCorrelations(blocks);

    CorrelationBand band = fixture.computeBand(blocks);

    assertThat(band.probeIndices).containsExactly(probeIndices);
    double[] ldScores = band.computeLdScores();
    for (int row = 0; row < probeCount; row++) {
      double[] expectedRow = expected[probeIndices[row]];
      double[] unitVector = new double[probeCount];
      unitVector[row] = 1;
      double[] actualRow = band.multiply(unitVector);
      double maxError =
          IntStream.range(0, probeCount)
              .mapToDouble(k -> Math.abs(actualRow[k] - expectedRow[probeIndices[k]]))
              .max()
              .orElseThrow();
      assertThat(maxError).as("row %d", row).isLessThan(1e-5);
      assertThat(ldScores[row])
          .isCloseTo(LdpredFixture.dot(expectedRow, expectedRow), within(1e-4));
    }
  }
}
