package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.data.Weights;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.runtime.RunLog;

/** Reads several weight files as uniquely named scores. */
final class WeightsLoader {
  private WeightsLoader() {}

  /**
   * Reads {@code sources} and names each score after its file, prefixed with the directory's name
   * if several files have the same stem. Several scores of one file are named after their labels.
   *
   * @param transform overrides each file's transform
   * @param reservedNames names of other output columns
   */
  static List<Weights> loadWeights(
      List<InputSource> sources,
      ColumnSelection columnSelection,
      Optional<Weights.Transform> transform,
      Set<String> reservedNames,
      RunLog log) {
    Set<String> usedNames = new HashSet<>(reservedNames);
    List<Weights> weightSets = new ArrayList<>();
    for (InputSource source : sources) {
      boolean ambiguous =
          sources.stream().filter(other -> other.getStem().equals(source.getStem())).count() > 1;
      Path directory = source.path().toAbsolutePath().resolve("..").normalize().getFileName();
      String stem =
          ambiguous && directory != null ? directory + "_" + source.getStem() : source.getStem();
      List<Weights> scores =
          WeightsFile.readScores(source, columnSelection, transform, log).content();
      for (Weights score : scores) {
        weightSets.add(
            score.named(reserveUniqueName(scores.size() == 1 ? stem : score.name(), usedNames)));
      }
    }
    return weightSets;
  }

  /** Adds to {@code usedNames} and returns the first unused of stem, stem_2, stem_3 and so on. */
  static String reserveUniqueName(String stem, Set<String> usedNames) {
    String name = stem;
    for (int suffix = 2; !usedNames.add(name); suffix++) {
      name = stem + "_" + suffix;
    }
    return name;
  }

  /** Returns a predicate that accepts every base ID and replicate ID in {@code weightSets}. */
  static Predicate<String> createProbePredicate(List<Weights> weightSets) {
    return ProbeIds.createMembershipTest(
        weightSets.stream()
            .flatMap(weights -> weights.probes().stream())
            .map(WeightTerm::parseId)
            .flatMap(term -> Stream.of(term.getBaseId(), term.probeId()))
            .toList());
  }
}
