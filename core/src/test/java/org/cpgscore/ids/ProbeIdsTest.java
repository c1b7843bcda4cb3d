package org.cpgscore.ids;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeIdsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  private List<String> drawIds(int count) {
    return random
        .ints(count, 0, 600)
        .mapToObj(i -> String.format(Locale.ROOT, i % 5 == 0 ? "rs%d" : "cg%08d", i * 1021))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "cg00000029, true, cg00000029",
    "cg00000029_TC21, true, cg00000029",
    "cg00000029.1, true, cg00000029",
    "CG00000029, true, cg00000029",
    "cg000000291, true, cg000000291",
    "ch.1.1234F_BC11, true, ch.1.1234F",
    "rs123_TC11, true, rs123",
    "cg0000002x, false, cg0000002x",
    "sample_TC21, false, sample_TC21"
  })
  void recognisesProbeIdsAndStripsSuffixes(String id, boolean probeId, String expectedBaseId) {
    assertThat(ProbeIds.isProbeId(id)).isEqualTo(probeId);
    assertThat(ProbeIds.toBaseId(id)).isEqualTo(expectedBaseId);
  }

  @Test
  void matchingAgreesWithLinearSearch() {
    List<String> availableIds = drawIds(500);
    List<String> requestedIds = drawIds(500);
    assertThat(ProbeIds.matchIds(requestedIds, availableIds))
        .containsExactly(requestedIds.stream().mapToInt(availableIds::indexOf).toArray());
  }

  @Test
  void indexAgreesWithHashMapWhileGrowing() {
    List<String> ids = new ArrayList<>(List.of("cg00000000", "cg99999999", "cg00000000"));
    ids.addAll(drawIds(1000));
    IdIndex index = new IdIndex(1);
    Map<String, Integer> expected = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      assertThat(index.putIfAbsent(ids.get(i), i)).isEqualTo(expected.getOrDefault(ids.get(i), -1));
      expected.putIfAbsent(ids.get(i), i);
    }
    expected.forEach((id, value) -> assertThat(index.get(id)).isEqualTo(value));
  }

  @Test
  void sortsCgProbesBeforeOtherIds() {
    assertThat(ProbeIds.sortIndices(List.of("rs1", "cg00000010", "age", "cg00000002")))
        .containsExactly(3, 1, 2, 0);
  }
}
