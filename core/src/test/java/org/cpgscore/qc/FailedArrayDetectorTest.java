package org.cpgscore.qc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.qc.ArrayQuality.Status;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailedArrayDetectorTest {
  private static List<Status> classifyArrays(float[][] betas, Scale scale) {
    try (ParallelExecutor executor = new ParallelExecutor(2)) {
      MethylationMatrix matrix =
          MatrixScales.convertScale(QcFixtures.createMatrix(betas), Scale.BETA, scale);
      return FailedArrayDetector.assessArrays(matrix, scale, executor).stream()
          .map(ArrayQuality::status)
          .toList();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BETA", "M", "PERCENT"})
  void detectsEachKindOfFailure(Scale scale) {
    float[][] betas = QcFixtures.simulateBetas(600, Indices.range(60), 1);
    SplittableRandom random = new SplittableRandom(2);
    for (int probe = 0; probe < betas.length; probe++) {
      float[] row = betas[probe];
      row[0] = random.nextFloat();
      row[1] = betas[(probe + 7) % betas.length][20];
      row[2] = 0.5f + 0.2f * (row[2] - 0.5f);
      row[3] = 0;
      row[4] = Float.NaN;
      row[5] = probe % 4 == 0 ? row[5] : Float.NaN;
      row[6] = (row[6] + random.nextFloat()) / 2;
      row[7] = probe % 4 == 0 ? Float.NaN : row[7];
    }
    List<Status> statuses = classifyArrays(betas, scale);
    assertThat(statuses.subList(0, 7))
        .containsExactly(
            Status.DISCORDANT,
            Status.DISCORDANT,
            Status.COLLAPSED,
            Status.COLLAPSED,
            Status.MISSING,
            Status.MISSING,
            Status.NOISY);
    assertThat(statuses.subList(7, 60)).containsOnly(Status.OK);
  }

  @Test
  void acceptsMinorityTissueWithUnrelatedProfile() {
    float[][] betas = QcFixtures.simulateBetas(200, Indices.range(60), 1);
    float[][] tumours = QcFixtures.simulateBetas(200, Indices.range(3), 2);
    for (int probe = 0; probe < betas.length; probe++) {
      System.arraycopy(tumours[probe], 0, betas[probe], 0, 3);
    }
    assertThat(classifyArrays(betas, Scale.BETA)).containsOnly(Status.OK);
  }
}
