package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpikeSlabPriorTest {
  @ParameterizedTest
  @ValueSource(doubles = {-1.5, -1, -0.3, 0.5})
  void binnedSlabSdsApproximatePowerLaw(double alpha) {
    double[] probeSds = new SplittableRandom(1).doubles(300, 0.005, 0.2).toArray();
    SpikeSlabPrior prior = new SpikeSlabPrior(probeSds);
    int lane = 5;

    prior.setLane(lane, 0.2, new SpikeSlabPrior.Slab(alpha, 0.01));

    assertThat(prior.nullOdds[lane]).isEqualTo(4);
    for (double sd : probeSds) {
      double expected = Math.sqrt(0.01 * Math.pow(sd * sd, alpha + 1));
      double actual = prior.slabSds[prior.getBinIndex(sd) * LANE_COUNT + lane];
      assertThat(actual / expected).isCloseTo(1, within(0.025));
    }
  }

  @Test
  void equalProbeSdsFallInOneBin() {
    SpikeSlabPrior prior = new SpikeSlabPrior(new double[] {0.1, 0.1});
    prior.setLane(0, 0.5, new SpikeSlabPrior.Slab(0, 4));
    assertThat(prior.getBinIndex(0.1)).isZero();
    assertThat(prior.slabSds[0]).isCloseTo(0.2f, within(1e-7f));
  }

  @Test
  void emptyBootstrapSampleLeavesSlabUnchanged() {
    SpikeSlabPrior.Slab previous = new SpikeSlabPrior.Slab(-0.5, 0.01);
    assertThat(
            new SpikeSlabPrior(new double[] {0.01, 0.1})
                .estimateSlab(new SweepStatistics(), 0, previous))
        .isEqualTo(previous);
  }
}
