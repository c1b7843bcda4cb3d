package org.cpgscore.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowStoreTest {
  @Test
  void spillsRowsBeyondBudgetAndDeletesScratchFile(@TempDir Path scratchDirectory) {
    try (MemoryBudget memory = new MemoryBudget(OptionalLong.of(1 << 20), scratchDirectory);
        ParallelExecutor executor = new ParallelExecutor(3)) {
      RowStore store = memory.createRowStore(1001);
      List<Integer> firstRows =
          executor.map(
              200,
              batch -> {
                float[] rows = new float[7 * 1001];
                Arrays.fill(rows, batch);
                return store.appendRows(rows, 7);
              });
      float[] row = new float[1001];
      for (int batch = 0; batch < 200; batch++) {
        store.readRow(firstRows.get(batch) + batch % 7, row, 0);
        assertThat(row).containsOnly(batch);
      }
    }
    assertThat(scratchDirectory).isEmptyDirectory();
  }
}
