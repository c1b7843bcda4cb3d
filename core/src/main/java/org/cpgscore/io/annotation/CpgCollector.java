package org.cpgscore.io.annotation;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.GenomeCpgs;

/** Accumulates CpG positions in any order, and builds a {@link GenomeCpgs}. */
final class CpgCollector {
  private final Map<String, IntStream.Builder> positionsByChromosome = new HashMap<>();
  private String currentChromosome = "";
  private IntStream.Builder currentPositions = IntStream.builder();

  /** Sets the chromosome of subsequent positions. */
  void setChromosome(String chromosome) {
    if (!chromosome.equals(currentChromosome)) {
      currentChromosome = chromosome;
      currentPositions =
          positionsByChromosome.computeIfAbsent(
              Chromosomes.normaliseName(chromosome), _ -> IntStream.builder());
    }
  }

  /** Adds the 1-based {@code position} of a CpG's cytosine. */
  void addPosition(int position) {
    currentPositions.add(position);
  }

  /** Returns the sorted positions of each chromosome that has any. May be called only once. */
  GenomeCpgs buildGenome(String sourceName) {
    Map<String, IntBuffer> cpgs = new TreeMap<>(Chromosomes.ORDER);
    positionsByChromosome.forEach((chromosome, builder) -> {
      int[] positions = builder.build().toArray();
      Arrays.sort(positions);
      if (positions.length > 0) {
        cpgs.put(chromosome, IntBuffer.wrap(positions));
      }
    });
    return new GenomeCpgs(sourceName, cpgs);
  }
}
