package org.cpgscore.io.matrix;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Interprets tables with several columns per sample: betas, intensities and detection p-values. */
public final class SignalColumns {
  /** Illumina's offset, which stabilises the betas of low-intensity probes. */
  private static final float INTENSITY_OFFSET = 100;

  /** The measurement in a column, identified by the suffix of its name. The first match applies. */
  private enum SignalType {
    AUXILIARY(
        "detection.?p.?(val(ue)?s?)?|det.?p(val)?|p.?val(ue)?s?|intensity(?<!methylated.intensity)"
            + "|(avg.)?nbeads(.[ab])?|bead.stderr.[ab]|signal.(red|grn)|(min|max|range|stdev).beta|narrays"),
    UNMETHYLATED("un.?meth(ylated)?(.?(signal|intensity))?|signal.?a"),
    METHYLATED("meth(ylated)?(.?(signal|intensity))?|signal.?b"),
    BETA("(avg|average).?beta|beta(.?values?)?");

    /** Matches a column name. Group 1 is the sample ID. */
    private final Pattern namePattern;

    SignalType(String suffixPattern) {
      namePattern =
          Pattern.compile("(?i)(?:(.*?)[ ._:-]+)??(?:" + suffixPattern + ")(?:\\.+\\d+)?");
    }
  }

  /** A fast prefilter for the patterns of {@link SignalType}. */
  private static final Pattern SIGNAL_KEYWORD =
      Pattern.compile("(?i)val|det|sig|meth|beta|bead|inten|narr");

  /** A parsed column name. {@code sampleId} is empty if the name is only the suffix. */
  private record Label(SignalType type, String sampleId) {}

  private SignalColumns() {}

  private static Optional<Label> parseLabel(String columnName) {
    if (SIGNAL_KEYWORD.matcher(columnName).find()) {
      for (SignalType type : SignalType.values()) {
        Matcher matcher = type.namePattern.matcher(columnName);
        if (matcher.matches()) {
          return Optional.of(new Label(type, Objects.requireNonNullElse(matcher.group(1), "")));
        }
      }
    }
    return Optional.empty();
  }

  private static int[] findColumns(List<Optional<Label>> labels, Predicate<SignalType> typeFilter) {
    return Indices.filter(
        labels.size(),
        column -> labels.get(column).map(Label::type).filter(typeFilter).isPresent());
  }

  /**
   * Returns whether {@code columnNames} are those of a GenomeStudio report or include detection
   * p-values.
   */
  public static boolean isSignalReport(List<String> columnNames) {
    return columnNames.stream()
        .anyMatch(name -> CellText.normaliseName(name).matches(".*(detection|avgbeta).*"));
  }

  /**
   * Returns the indices of the columns to read: the betas if there are any, or else the
   * intensities.
   */
  static int[] selectValueColumns(List<String> columnNames) {
    List<Optional<Label>> labels = columnNames.stream().map(SignalColumns::parseLabel).toList();
    int[] betas = findColumns(labels, type -> type == SignalType.BETA);
    int[] unlabelled = Indices.filter(columnNames.size(), column -> labels.get(column).isEmpty());
    int[] intensities =
        findColumns(
            labels, type -> type == SignalType.METHYLATED || type == SignalType.UNMETHYLATED);
    boolean hasAuxiliary = findColumns(labels, type -> type == SignalType.AUXILIARY).length > 0;
    // An unpaired column named "methylated" is a control sample, not an intensity.
    boolean isPaired =
        intensities.length > 0
            && findColumns(labels, type -> type == SignalType.METHYLATED).length * 2
                == intensities.length;
    if (betas.length > 0
        && (hasAuxiliary
            || isPaired
            || unlabelled.length == 0
            || columnNames.get(betas[0]).endsWith("AVG_Beta"))) {
      return betas;
    }
    if (isPaired && intensities.length > 2 * unlabelled.length) {
      return intensities;
    }
    boolean hasPairPerUnlabelledColumn = isPaired && intensities.length == 2 * unlabelled.length;
    return hasPairPerUnlabelledColumn
        ? unlabelled
        : Indices.filter(
            columnNames.size(),
            column ->
                labels.get(column).filter(label -> label.type == SignalType.AUXILIARY).isEmpty());
  }

  /**
   * Returns a view with one column per sample: removes the suffix of beta columns, or converts
   * intensity pairs to betas.
   *
   * @param matrix the columns that {@link #selectValueColumns} selected
   */
  public static MethylationMatrix reduceToSamples(MethylationMatrix matrix, RunLog log) {
    List<Optional<Label>> labels =
        matrix.sampleIds().stream().map(SignalColumns::parseLabel).toList();
    if (labels.stream().anyMatch(label -> label.map(Label::sampleId).orElse("").isEmpty())) {
      return matrix;
    }
    List<String> columnSampleIds =
        labels.stream().map(label -> label.orElseThrow().sampleId).toList();
    if (findColumns(labels, type -> type == SignalType.BETA).length == columnSampleIds.size()) {
      MatrixBuilder.requireDistinctSampleIds(matrix.name(), columnSampleIds);
      return new MethylationMatrix(
          matrix.name(), matrix.probeIds(), columnSampleIds, matrix.rowSource());
    }
    int[] methylated = findColumns(labels, type -> type == SignalType.METHYLATED);
    int[] unmethylated = findColumns(labels, type -> type == SignalType.UNMETHYLATED);
    if (methylated.length == 0 || unmethylated.length == 0) {
      return matrix;
    }
    List<String> sampleIds = Indices.gather(columnSampleIds, methylated);
    MatrixBuilder.requireDistinctSampleIds(matrix.name(), sampleIds);
    int[] matches = ProbeIds.matchIds(sampleIds, Indices.gather(columnSampleIds, unmethylated));
    if (unmethylated.length != methylated.length || Arrays.stream(matches).anyMatch(i -> i < 0)) {
      throw InputException.of(
          "%s does not have a methylated and an unmethylated signal for every sample. Remove the"
              + " unpaired columns.",
          matrix.name());
    }
    int[] matchedUnmethylated = Indices.gather(unmethylated, matches);
    log.addNote(
        "%s contains signal intensities; betas are computed as M / (M + U + 100), without"
            + " normalisation.",
        matrix.name());
    return new MethylationMatrix(
        matrix.name(),
        matrix.probeIds(),
        sampleIds,
        (probe, destination, offset) -> {
          float[] row = matrix.copyRow(probe);
          for (int i = 0; i < methylated.length; i++) {
            // Background subtraction can produce negative intensities.
            float m = Math.max(0, row[methylated[i]]);
            destination[offset + i] =
                m / (m + Math.max(0, row[matchedUnmethylated[i]]) + INTENSITY_OFFSET);
          }
        });
  }
}
