package org.cpgscore.io.weights;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.data.Weights.Transform;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.StackedTableFilter;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.jspecify.annotations.Nullable;

/** Builds one score from its rows, and from the metadata and notes of their table. */
final class ModelParser {
  private static final String INTERCEPT_NAMES = "(x|model|clock)?intercept(term|value)?|constant";

  /** Means below this magnitude are 0 with rounding error. */
  private static final double MAX_CENTRED_MEAN = 1e-3;

  private static final double BETA_MEAN_MARGIN = 0.05;

  private final TableReader table;
  private final WeightColumns columns;
  private final boolean isOwnFormat;
  private final Map<String, String> metadata;
  private final StackedTableFilter analysisFilter;
  private final TermTable terms;
  private final ModelField<Double> intercept;
  private final ModelField<Scale> scale;
  private final ModelField<Transform> transform;

  /** The first row that repeats a term with a different weight. */
  private @Nullable Row conflictingRow;

  /** Creates a parser for the rows that have the labels {@code analysisNames}. */
  ModelParser(TableReader table, WeightColumns columns, List<String> analysisNames) {
    this.table = table;
    this.columns = columns;
    metadata = new LinkedHashMap<>(table.parseMetadata());
    isOwnFormat = metadata.remove(WeightsWriter.VERSION_KEY) != null;
    metadata.remove(WeightsWriter.ROW_COUNT_KEY);
    analysisFilter = new StackedTableFilter(table, analysisNames);
    terms =
        new TermTable(table, columns, table.findProbeColumn() == columns.probe() && !isOwnFormat);
    intercept =
        new ModelField<>(
            table,
            WeightsWriter.INTERCEPT_KEY,
            INTERCEPT_NAMES,
            text -> parseFiniteNumber(table, text),
            "a finite number");
    intercept.extractMetadata(metadata, INTERCEPT_NAMES + "|a0|b0|beta0|const|bias|offset");
    scale =
        new ModelField<>(
            table,
            WeightsWriter.SCALE_KEY,
            WeightsWriter.SCALE_KEY,
            text -> Scale.named(CellText.normaliseName(text).replaceFirst("(value|age)?s?$", "")),
            formatIds(Scale.values(), Scale::id));
    scale.extractMetadata(metadata, WeightsWriter.SCALE_KEY);
    transform =
        new ModelField<>(
            table,
            WeightsWriter.TRANSFORM_KEY,
            WeightsWriter.TRANSFORM_KEY,
            Transform::named,
            formatIds(Transform.values(), Transform::id));
    transform.extractMetadata(metadata, WeightsWriter.TRANSFORM_KEY);
  }

  void readRow(Row row) {
    if (!analysisFilter.acceptRow(row)) {
      return;
    }
    String term = row.getCell(columns.probe());
    double weight = table.parseNumber(row, columns.weight());
    if (term.isEmpty()) {
      throw InputException.of(
          "%s, line %d: the probe ID is missing. Add it or remove the row.",
          table.getName(), row.line());
    }
    if (!Double.isFinite(weight)) {
      throw table.createCellError(row, columns.weight(), "is not a weight (a finite number)");
    }
    if (columns.isRatio()) {
      if (weight <= 0) {
        throw table.createCellError(
            row, columns.weight(), "is not a ratio. If it is a weight, name the column \"weight\"");
      }
      weight = Math.log(weight);
    }
    boolean isConsistent;
    if (ColumnRole.isIntercept(term)) {
      isConsistent = intercept.getValue().orElse(weight) == weight;
      if (isConsistent) {
        intercept.setValue(weight + 0.0, "line " + row.line());
      }
    } else {
      isConsistent = terms.addTerm(row, weight);
    }
    if (!isConsistent && conflictingRow == null) {
      conflictingRow = row;
    }
    intercept.readCell(row);
    scale.readCell(row);
    transform.readCell(row);
  }

  /**
   * Returns the score of the rows that were read.
   *
   * @param isSingleScore whether the table holds no other score
   * @param specifiedTransform overrides the table's transform
   */
  Weights createWeights(
      String name,
      TableNotes notes,
      boolean isSingleScore,
      Optional<Transform> specifiedTransform,
      RunLog log) {
    analysisFilter.requireSingleAnalysis(conflictingRow != null);
    if (conflictingRow != null) {
      throw table.createCellError(
          conflictingRow,
          columns.probe(),
          "is listed twice, with different weights. Remove one of them");
    }
    TermTable.Terms merged = terms.mergeTerms();
    if (merged.ids().isEmpty()) {
      throw InputException.of("%s contains no weights.", table.getName());
    }
    requireFirstRow();
    if (intercept.getValue().isEmpty()) {
      notes.readIntercept(intercept, isSingleScore);
    }
    if (intercept.getValue().isEmpty()) {
      columns.requirePlausibleWeights(table, merged.weights());
    }
    if (scale.getValue().isEmpty()) {
      notes.requireNoMValues();
    }
    if (!isOwnFormat) {
      checkMeans(merged, log);
    }
    double interceptValue = intercept.getValue().orElse(0.0);
    int probeCount = (int) Arrays.stream(merged.weights()).filter(weight -> weight != 0).count();
    Weights weights =
        new Weights(
            name,
            merged.ids(),
            merged.weights(),
            merged.means(),
            merged.sds(),
            interceptValue,
            scale.getValue().orElse(Scale.BETA),
            specifiedTransform
                .or(transform::getValue)
                .orElseGet(() ->
                    ClockDetector.detectTransform(
                        table.getName(), notes.getNotes(), interceptValue, probeCount)),
            metadata);
    log.recordInterpretation(
        "Score " + name + " in " + table.getName(),
        "%s for %s; %s; transform %s",
        Messages.formatCount(weights.size(), columns.isRatio() ? "log ratio" : "weight"),
        weights.scale().plural(),
        intercept.getValue().isEmpty()
            ? "no intercept"
            : "intercept " + interceptValue + " from " + intercept.getOrigin(),
        weights.transform().id());
    return weights;
  }

  /** Rejects a file of ours that has lost both its metadata lines and the row that repeats them. */
  private void requireFirstRow() {
    if (intercept.hasColumn()
        && scale.hasColumn()
        && transform.hasColumn()
        && intercept.getValue().isEmpty()
        && scale.getValue().isEmpty()) {
      throw InputException.of(
          "%s: the columns intercept, scale and transform are empty. Copy their values from the"
              + " first row of the original file.",
          table.getName());
    }
  }

  /** Discards the means of centred values, and rejects means that contradict the default scale. */
  private void checkMeans(TermTable.Terms merged, RunLog log) {
    DoubleSummaryStatistics range =
        Arrays.stream(merged.means()).filter(mean -> !Double.isNaN(mean)).summaryStatistics();
    if (range.getCount() == 0 || scale.getValue().equals(Optional.of(Scale.RESIDUAL))) {
      return;
    }
    String columnName = Messages.quote(table.getHeader().get(columns.mean()));
    double maxMagnitude = Math.max(range.getMax(), -range.getMin());
    if (maxMagnitude < MAX_CENTRED_MEAN
        || (range.getMin() < 0 && maxMagnitude < BETA_MEAN_MARGIN && scale.getValue().isEmpty())) {
      Arrays.fill(merged.means(), Double.NaN);
      Arrays.fill(merged.sds(), Double.NaN);
      log.addNote(
          "%s: column %s holds the means of centred values, so it is not used for imputation.",
          table.getName(), columnName);
    } else if (scale.getValue().isEmpty()
        && (range.getMin() < -BETA_MEAN_MARGIN || range.getMax() > 1 + BETA_MEAN_MARGIN)) {
      throw InputException.of(
          "%s, column %s: the means range from %.3g to %.3g, so they are not those of betas. Add a"
              + " column \"scale\" with the value m or percent, or remove the means.",
          table.getName(), columnName, range.getMin(), range.getMax());
    }
  }

  /** Parses {@code text} with the decimal separator of {@code table}; −0 is returned as 0. */
  static Optional<Double> parseFiniteNumber(TableReader table, String text) {
    try {
      return Optional.of(table.getNumberParser().parseNumber(text) + 0.0).filter(Double::isFinite);
    } catch (NumberParser.NumberParseException e) {
      return Optional.empty();
    }
  }

  private static <T> String formatIds(T[] values, Function<T, String> toId) {
    return Arrays.stream(values).map(toId).map(Messages::quote).collect(Collectors.joining(" or "));
  }
}
