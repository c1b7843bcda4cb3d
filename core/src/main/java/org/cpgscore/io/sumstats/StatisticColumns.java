package org.cpgscore.io.sumstats;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.NumberColumn;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/** Accumulates the statistic columns of one model, and establishes their signs and encodings. */
final class StatisticColumns {
  private static final Pattern LOG_P_NAME =
      Pattern.compile("(?i).*log[^a-z0-9]?10.*|(.*[^a-z])?(neg|minus|[mn])?(log|ln)[^a-z0-9]*p.*");
  private static final Pattern NATURAL_LOG_NAME =
      Pattern.compile("(?i)(.*[^a-z])?(neg|minus|[mn])?ln[^a-z0-9]*p.*");
  private static final Pattern ABSOLUTE_NAME = Pattern.compile("(?i).*(\\|.+\\||absolute).*");
  private static final Pattern UNSIGNED_TEST_NAME =
      Pattern.compile("(?i)(.*[^a-z])?(f[^a-z]*(test|stat)|chi|x2|χ|lrt|wilcox|kruskal|mann).*");

  /** The number of values without a negative one from which a column counts as unsigned. */
  private static final int MIN_UNSIGNED_COUNT = 20;

  private static final int MIN_EFFECTS_FOR_RATIO_CHECK = 5;
  private static final double MIN_NULL_LOG_P = Math.log(0.1);

  private final TableReader table;
  private final ColumnResolver resolver;
  private final Map<ColumnRole, Integer> columnIndices = new EnumMap<>(ColumnRole.class);
  private final ColumnRole effectRole;
  private final NumberColumn effects;
  private final NumberColumn standardErrors;
  private final NumberColumn logPValues;
  private final NumberColumn directions;
  private final int directionColumn;
  private final boolean isLogP;
  private NumberColumn zScores;
  private int rowCount;

  StatisticColumns(TableReader table, ColumnResolver resolver, ModelColumns model) {
    this.table = table;
    this.resolver = resolver;
    boolean hasSpecifiedRatio =
        resolver.isUserSpecified(ColumnRole.RATIO) && resolver.hasColumn(ColumnRole.RATIO);
    effectRole =
        hasSpecifiedRatio || model.findColumn(ColumnRole.EFFECT) < 0
            ? ColumnRole.RATIO
            : ColumnRole.EFFECT;
    effects = createColumn(effectRole, model.findColumn(effectRole));
    standardErrors = createColumn(ColumnRole.SE, model.findColumn(ColumnRole.SE));
    zScores = createColumn(ColumnRole.Z, model.findColumn(ColumnRole.Z));
    logPValues = createColumn(ColumnRole.P, model.findColumn(ColumnRole.P));
    isLogP = LOG_P_NAME.matcher(getName(ColumnRole.P)).matches();
    // With several models, it is unknown to which of them a direction belongs.
    directionColumn =
        model.countModels() > 1 && !resolver.isUserSpecified(ColumnRole.DIRECTION)
            ? -1
            : DirectionColumn.findColumn(table, resolver);
    directions = createColumn(ColumnRole.DIRECTION, directionColumn);
    if (!effects.isPresent()
        && !zScores.isPresent()
        && !(directions.isPresent() && logPValues.isPresent())) {
      throw resolver.createMissingColumnError(
          directions.isPresent()
              ? "effect, z-score or p-value column"
              : "effect or z-score column, so the direction of association is unknown",
          ColumnRole.EFFECT);
    }
    if (!zScores.isPresent() && !standardErrors.isPresent() && !logPValues.isPresent()) {
      throw resolver.createMissingColumnError(
          "p-value, standard error or z-score column", ColumnRole.P);
    }
  }

  private NumberColumn createColumn(ColumnRole role, int column) {
    if (column >= 0) {
      columnIndices.put(role, column);
    }
    return new NumberColumn(table, column);
  }

  /** Returns the index of each column in use. */
  Map<ColumnRole, Integer> getColumnIndices() {
    return columnIndices;
  }

  private String getName(ColumnRole role) {
    Integer column = columnIndices.get(role);
    return column == null ? "" : table.getHeader().get(column);
  }

  void readRow(Row row) {
    effects.readValue(row);
    standardErrors.readValue(row);
    zScores.readValue(row);
    if (isLogP) {
      logPValues.readLog10P(row);
    } else {
      logPValues.readLogP(row);
    }
    directions.add(
        directionColumn < 0 ? Double.NaN : DirectionColumn.parseSign(row.getCell(directionColumn)));
    int i = rowCount++;
    // A code in a column that cannot be negative identifies the same code in the signed columns.
    if (NumberColumn.isNegativeCode(standardErrors.get(i)) || logPValues.endsWithCode()) {
      effects.clearIfCode(i);
      zScores.clearIfCode(i);
    }
    requireNonNegative(
        standardErrors, ColumnRole.SE, row, "is negative, so it is not a standard error");
    if (effectRole == ColumnRole.RATIO) {
      requireNonNegative(
          effects,
          effectRole,
          row,
          "is negative, so it is not a ratio. If the column contains log ratios, specify it with "
              + ColumnRole.EFFECT.formatAssignment());
    }
  }

  private void requireNonNegative(NumberColumn values, ColumnRole role, Row row, String reason) {
    values.clearIfCode(rowCount - 1);
    if (values.get(rowCount - 1) < 0) {
      throw table.createCellError(row, columnIndices.getOrDefault(role, 0), reason);
    }
  }

  /** Resolves codes, signs and the base of logarithms. Must be called once, after the last row. */
  void resolveEncodings(RunLog log) {
    effects.clearOutlyingCodes();
    standardErrors.clearOutlyingCodes();
    zScores.clearOutlyingCodes();
    if (effectRole == ColumnRole.EFFECT) {
      requireNoRatios();
      applyDirections(effects, effectRole, log);
    }
    if (zScores.isPresent() && !hasNegativeValue(zScores)) {
      resolveUnsignedStatistic(log);
    }
    requireSignedEffects();
    if (isLogP && !getName(ColumnRole.P).contains("10")) {
      resolveLogBase();
    }
  }

  /** Returns the statistics of all rows, with those that the table omits derived. */
  AssociationStatistics deriveStatistics() {
    return AssociationStatistics.deriveFromColumns(
        effects, effectRole == ColumnRole.RATIO, standardErrors, zScores, logPValues, directions);
  }

  /** Returns a check of the columns as they were stated. */
  ConsistencyCheck createConsistencyCheck() {
    return new ConsistencyCheck(
        table,
        columnIndices,
        new ConsistencyCheck.Columns(
            effects, effectRole, standardErrors, zScores, logPValues, directions));
  }

  private boolean hasNegativeValue(NumberColumn values) {
    return IntStream.range(0, rowCount).anyMatch(i -> values.get(i) < 0);
  }

  private long countPositiveValues(NumberColumn values) {
    return IntStream.range(0, rowCount).filter(i -> values.get(i) > 0).count();
  }

  /** Gives the signs of the direction column to {@code values} if these are absolute values. */
  private void applyDirections(NumberColumn values, ColumnRole role, RunLog log) {
    if (hasNegativeValue(values)
        || countPositiveValues(values) == 0
        || !hasNegativeValue(directions)
        || countPositiveValues(directions) == 0) {
      return;
    }
    for (int i = 0; i < rowCount; i++) {
      if (values.get(i) > 0 && Double.isNaN(directions.get(i))) {
        throw InputException.of(
            "%s: column %s contains absolute values, and column %s does not give the sign of the"
                + " value %s. Specify a signed column with %s.",
            table.getName(),
            Messages.quote(getName(role)),
            Messages.quote(getName(ColumnRole.DIRECTION)),
            values.get(i),
            role.formatAssignment());
      }
      values.set(i, directions.get(i) < 0 ? -values.get(i) : values.get(i));
    }
    log.addNote(
        "%s: column %s contains absolute values, so their signs are taken from column %s.",
        table.getName(),
        Messages.quote(getName(role)),
        Messages.quote(getName(ColumnRole.DIRECTION)));
  }

  /** Ignores, signs or rejects a test statistic that is never negative, such as F, χ² or |t|. */
  private void resolveUnsignedStatistic(RunLog log) {
    if (resolver.isUserSpecified(ColumnRole.Z)) {
      applyDirections(zScores, ColumnRole.Z, log);
      return;
    }
    String name = getName(ColumnRole.Z);
    boolean isUnsignedTest = UNSIGNED_TEST_NAME.matcher(name).matches();
    boolean hasEffects = Arrays.stream(effects.toArray()).anyMatch(Double::isFinite);
    double nullEffect = effectRole == ColumnRole.RATIO ? 1 : 0;
    boolean isUnsigned =
        isUnsignedTest
            || hasNegativeValue(directions)
            || Arrays.stream(effects.toArray()).anyMatch(effect -> effect < nullEffect);
    boolean isRedundant =
        hasEffects
            ? standardErrors.isPresent() || logPValues.isPresent()
            : directions.isPresent() && logPValues.isPresent();
    if (isUnsigned && isRedundant) {
      columnIndices.remove(ColumnRole.Z);
      zScores = new NumberColumn(table, -1);
      IntStream.range(0, rowCount).forEach(_ -> zScores.add(Double.NaN));
    } else if (directions.isPresent() && !isUnsignedTest) {
      applyDirections(zScores, ColumnRole.Z, log);
    } else if (isUnsignedTest
        || (!hasEffects
            && (ABSOLUTE_NAME.matcher(name).matches()
                || countPositiveValues(zScores) >= MIN_UNSIGNED_COUNT))) {
      throw createUnsignedError(ColumnRole.Z);
    }
  }

  /**
   * Rejects effects that are never negative although the name, z or the null results require it.
   */
  private void requireSignedEffects() {
    if (effectRole == ColumnRole.RATIO
        || hasNegativeValue(effects)
        || countPositiveValues(effects) == 0) {
      return;
    }
    if (hasNegativeValue(zScores)) {
      throw InputException.of(
          "%s: column %s cannot be the effect, because it is never negative although some test"
              + " statistics are. Specify the effect column with %s, or ignore this one with %s.",
          table.getName(),
          Messages.quote(getName(effectRole)),
          effectRole.formatAssignment(),
          effectRole.formatExclusion());
    }
    long nullCount =
        IntStream.range(0, rowCount)
            .filter(i ->
                effects.get(i) > 0
                    && ((logPValues.get(i) > MIN_NULL_LOG_P && logPValues.get(i) <= 0)
                        || effects.get(i) < standardErrors.get(i)))
            .count();
    // Half of the results without an association are negative.
    boolean hasPositiveNulls =
        nullCount >= MIN_UNSIGNED_COUNT
            && Arrays.stream(effects.toArray()).distinct().count() >= MIN_UNSIGNED_COUNT;
    if (!resolver.isUserSpecified(effectRole)
        && !directions.isPresent()
        && (hasPositiveNulls || ABSOLUTE_NAME.matcher(getName(effectRole)).matches())) {
      throw createUnsignedError(effectRole);
    }
  }

  private InputException createUnsignedError(ColumnRole role) {
    return InputException.of(
        "%s: column %s is never negative, so it appears to be unsigned and the direction of"
            + " association is unknown. Specify a signed column with %s or %s. If every association"
            + " is positive, specify this column with %s.",
        table.getName(),
        Messages.quote(getName(role)),
        ColumnRole.EFFECT.formatAssignment(),
        ColumnRole.DIRECTION.formatAssignment(),
        role.formatAssignment());
  }

  /** Rejects all-positive effects that are centred on 1. */
  private void requireNoRatios() {
    double[] values =
        Arrays.stream(effects.toArray()).filter(value -> !Double.isNaN(value)).toArray();
    double median = Statistics.median(values);
    if (values.length >= MIN_EFFECTS_FOR_RATIO_CHECK
        && Statistics.quantile(values, 0) > 0
        && Statistics.quantile(values, 0) < 1
        && Statistics.quantile(values, 1) > 1
        && median > 0.5
        && median < 2) {
      throw InputException.of(
          "%s: the effects are all positive and centred on 1, like odds or hazard ratios. If they"
              + " are ratios, specify their column with %s.",
          table.getName(), ColumnRole.RATIO.formatAssignment());
    }
  }

  /** Determines the base of a column such as log(P), which was read with base 10. */
  private void resolveLogBase() {
    double[] ratios =
        IntStream.range(0, rowCount)
            .mapToDouble(i -> {
              double effect =
                  effectRole == ColumnRole.RATIO ? Math.log(effects.get(i)) : effects.get(i);
              double z =
                  Double.isNaN(zScores.get(i)) ? effect / standardErrors.get(i) : zScores.get(i);
              return logPValues.get(i) / NormalTails.computeLogP(z);
            })
            .filter(Double::isFinite)
            .toArray();
    boolean isNamedNatural = NATURAL_LOG_NAME.matcher(getName(ColumnRole.P)).matches();
    if (ratios.length == 0 && !isNamedNatural) {
      throw InputException.of(
          "%s: the base of the logarithm in column %s is unknown. Rename the column to \"log10p\""
              + " or \"lnp\", or specify another with %s.",
          table.getName(), Messages.quote(getName(ColumnRole.P)), ColumnRole.P.formatAssignment());
    }
    if (isNamedNatural || Statistics.median(ratios) > Math.sqrt(NormalTails.LN10)) {
      IntStream.range(0, rowCount)
          .forEach(i -> logPValues.set(i, logPValues.get(i) / NormalTails.LN10));
    }
  }
}
