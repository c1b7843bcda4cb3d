package org.cpgscore.regions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

class RandomRegionsTest {
  @Test
  void reproducesPublishedBlockSizeDistribution() {
    Regions regions = RandomRegions.drawRegions(340_000, 1);
    double[] sizes = Arrays.stream(regions.getMultiProbeSizes()).asDoubleStream().toArray();
    assertThat(sizes.length).isBetween(2450, 3310);
    assertThat(Statistics.median(sizes)).isBetween(78.0, 110.0);
    assertThat(Statistics.sd(Arrays.stream(sizes).map(Math::log).toArray())).isBetween(0.65, 0.75);
    assertThat(RandomRegions.drawRegions(340_000, 1).labels()).isEqualTo(regions.labels());
    assertThat(RandomRegions.drawRegions(340_000, 2).labels()).isNotEqualTo(regions.labels());
  }
}
