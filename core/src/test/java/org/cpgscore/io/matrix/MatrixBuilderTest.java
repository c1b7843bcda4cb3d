package org.cpgscore.io.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.junit.jupiter.api.Test;

class MatrixBuilderTest {
  @Test
  void transposesSampleRowsThatArriveOutOfOrder() {
    // Two bands of probes, of which the first spans two blocks.
    int probeCount = 4200;
    int sampleCount = 300;
    List<String> probeIds = IntStream.range(0, probeCount).mapToObj("cg%08d"::formatted).toList();
    try (ExecutionContext context = ExecutionContext.create(2)) {
      MatrixBuilder builder = new MatrixBuilder("betas.tsv", probeIds, false, _ -> true, context);
      float[] values = new float[probeCount];
      for (int sample = sampleCount - 1; sample >= 0; sample--) {
        for (int probe = 0; probe < probeCount; probe++) {
          values[probe] = probe * sampleCount + sample;
        }
        builder.addRows(sample, List.of("S" + sample), values);
      }
      MethylationMatrix matrix = builder.build();

      assertThat(matrix.probeIds()).isEqualTo(probeIds);
      assertThat(matrix.sampleIds()).hasSize(sampleCount).startsWith("S0", "S1");
      float[] actual = new float[probeCount * sampleCount];
      for (int probe = 0; probe < probeCount; probe++) {
        matrix.readRow(probe, actual, probe * sampleCount);
      }
      assertThat(IntStream.range(0, actual.length).filter(i -> actual[i] != (float) i).findFirst())
          .isEmpty();
    }
  }
}
