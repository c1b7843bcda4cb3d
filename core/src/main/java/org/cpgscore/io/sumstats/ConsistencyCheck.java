package org.cpgscore.io.sumstats;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.cpgscore.ewas.DegreesOfFreedom;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.NumberColumn;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/**
 * Compares the redundant columns of an EWAS on the scale of z. Besides rounding, it allows for the
 * usual reasons why p differs from the normal tail of effect / SE: t-tests, moderated variances,
 * likelihood-ratio tests, genomic control and a lower limit on p.
 */
final class ConsistencyCheck {
  /** The tolerance is this fraction of z, plus {@link #ABSOLUTE_TOLERANCE} and rounding errors. */
  private static final double RELATIVE_TOLERANCE = 0.2;

  private static final double ABSOLUTE_TOLERANCE = 0.3;

  /** The fraction of rows that may exceed the tolerance. */
  private static final double MAX_DEVIATING_FRACTION = 0.1;

  /** A row that exceeds this multiple of the tolerance is contradictory. */
  private static final double CONTRADICTION_MULTIPLE = 2.5;

  /** The fraction of contradictory rows up to which they are excluded and the table is accepted. */
  private static final double MAX_CONTRADICTORY_FRACTION = 0.01;

  /** The smallest ratio of a z-score after genomic control to the original. */
  private static final double MIN_GENOMIC_CONTROL_RATIO = 0.5;

  private static final int MIN_ROWS_FOR_CORRELATION = 20;
  private static final double MIN_CORRELATION = 0.4;

  /** The columns of one model; {@code effectRole} is the effect or the ratio. */
  record Columns(
      NumberColumn effects,
      ColumnRole effectRole,
      NumberColumn standardErrors,
      NumberColumn zScores,
      NumberColumn logPValues,
      NumberColumn directions) {}

  /** A z-score for each row, or NaN, with its rounding error. */
  private record Estimates(double[] z, double[] error, String description) {}

  private final TableReader table;
  private final Map<ColumnRole, Integer> columnIndices;
  private final Columns columns;
  private final BitSet contradictoryRows = new BitSet();
  private List<String> probeIds = List.of();

  ConsistencyCheck(TableReader table, Map<ColumnRole, Integer> columnIndices, Columns columns) {
    this.table = table;
    this.columnIndices = columnIndices;
    this.columns = columns;
  }

  /**
   * Returns the isolated rows whose columns contradict each other.
   *
   * @param rowProbeIds the probe ID of each row
   * @throws InputException if there are too many such rows
   */
  BitSet findContradictoryRows(List<String> rowProbeIds) {
    probeIds = rowProbeIds;
    double[] effects =
        computeRows(i -> isRatio() ? Math.log(columns.effects.get(i)) : columns.effects.get(i));
    Estimates quotients = computeQuotients(effects);
    double[] z = columns.zScores.toArray();
    Estimates stated =
        new Estimates(
            z,
            computeRows(i -> columns.zScores.estimateAbsoluteError(z[i])),
            describeColumn(ColumnRole.Z));
    compareSigns(effects, columns.effectRole, z, ColumnRole.Z);
    compareSigns(effects, columns.effectRole, columns.directions.toArray(), ColumnRole.DIRECTION);
    compareSigns(z, ColumnRole.Z, columns.directions.toArray(), ColumnRole.DIRECTION);
    compareMagnitudes(quotients, stated, ColumnRole.Z);
    if (columns.logPValues.isPresent()
        && (columns.zScores.isPresent() || columns.standardErrors.isPresent())) {
      compareMagnitudes(
          Arrays.stream(z).anyMatch(Double::isFinite) ? stated : quotients,
          convertPValues(),
          ColumnRole.P);
    }
    return contradictoryRows;
  }

  private boolean isRatio() {
    return columns.effectRole == ColumnRole.RATIO;
  }

  private double[] computeRows(IntToDoubleFunction valueOfRow) {
    double[] values = new double[probeIds.size()];
    Arrays.setAll(values, valueOfRow);
    return values;
  }

  private Estimates computeQuotients(double[] effects) {
    double[] z = computeRows(i -> effects[i] / columns.standardErrors.get(i));
    double[] error =
        computeRows(i -> {
          double se = columns.standardErrors.get(i);
          double seError = Math.min(se / 2, columns.standardErrors.estimateAbsoluteError(se));
          double effectError =
              columns.effects.estimateAbsoluteError(columns.effects.get(i))
                  / (isRatio() ? columns.effects.get(i) : 1);
          return (Math.abs(effects[i]) + effectError) / (se - seError) - Math.abs(z[i]);
        });
    return new Estimates(
        z, error, describeColumn(columns.effectRole) + " / " + describeColumn(ColumnRole.SE));
  }

  /** Converts the exact p-values, omitting bounds and a repeated minimum, which is a limit. */
  private Estimates convertPValues() {
    double[] logP = columns.logPValues.toArray();
    double minLogP = Arrays.stream(logP).filter(Double::isFinite).min().orElse(0);
    boolean hasLimit =
        minLogP < Math.log(0.01)
            && Arrays.stream(logP).filter(value -> value == minLogP).count() > 1;
    double[] z =
        computeRows(i ->
            logP[i] > 0 || (hasLimit && logP[i] == minLogP)
                ? Double.NaN
                : NormalTails.computeZ(logP[i]));
    return new Estimates(
        z,
        computeRows(i -> columns.logPValues.estimateLogPError(logP[i]) / (z[i] + 0.8)),
        describeColumn(ColumnRole.P));
  }

  private void compareSigns(
      double[] first, ColumnRole firstRole, double[] second, ColumnRole secondRole) {
    int[] comparedRows = Indices.filter(first.length, i -> !Double.isNaN(first[i] * second[i]));
    int[] oppositeRows =
        Arrays.stream(comparedRows).filter(i -> first[i] * second[i] < 0).toArray();
    // A z-score from another weighting of the cohorts may have the other sign near 0.
    int[] rows =
        secondRole == ColumnRole.Z
            ? Arrays.stream(oppositeRows).filter(i -> Math.abs(second[i]) > 1).toArray()
            : oppositeRows;
    if (rows.length > MAX_CONTRADICTORY_FRACTION * comparedRows.length) {
      throw InputException.of(
          "%s: the signs in columns %s and %s disagree in %,d of %s, such as that of %s. Check that"
              + " they belong to one model. Specify the right column with %s, or ignore one, as"
              + " with %s.",
          table.getName(),
          describeColumn(firstRole),
          describeColumn(secondRole),
          rows.length,
          Messages.formatCount(comparedRows.length, "row"),
          probeIds.get(rows[0]),
          firstRole.formatAssignment(),
          secondRole.formatExclusion());
    }
    Arrays.stream(rows).forEach(contradictoryRows::set);
  }

  private void compareMagnitudes(Estimates first, Estimates second, ColumnRole secondRole) {
    int[] rows = Indices.filter(probeIds.size(), i -> Double.isFinite(first.z[i] + second.z[i]));
    if (rows.length == 0) {
      return;
    }
    double[] x = Arrays.stream(rows).mapToDouble(i -> Math.abs(first.z[i])).toArray();
    double[] y = Arrays.stream(rows).mapToDouble(i -> Math.abs(second.z[i])).toArray();
    double[] errors =
        Arrays.stream(rows).mapToDouble(i -> first.error[i] + second.error[i]).toArray();
    double[] deviations = computeDeviations(x, y, errors, secondRole == ColumnRole.P);
    int[] contradictions = Indices.filter(rows.length, k -> deviations[k] > CONTRADICTION_MULTIPLE);
    // Top hits span so narrow a range that values from other rows may all be within the tolerance.
    boolean isUnrelated =
        rows.length >= MIN_ROWS_FOR_CORRELATION
            && Math.min(Statistics.sd(x), Statistics.sd(y)) > 2 * Statistics.mean(errors)
            && Statistics.correlation(x, y) < MIN_CORRELATION
            && Statistics.correlation(Statistics.computeRanks(x), Statistics.computeRanks(y))
                < MIN_CORRELATION;
    if (isUnrelated
        || contradictions.length > MAX_CONTRADICTORY_FRACTION * rows.length
        || Arrays.stream(deviations).filter(deviation -> deviation > 1).count()
            > Math.max(1, MAX_DEVIATING_FRACTION * rows.length)) {
      int worst = Indices.argsort(deviations)[rows.length - 1];
      throw InputException.of(
          "%s: column %s is inconsistent with %s. For %s, they imply |z| = %.2f and %.2f. Check"
              + " that the columns belong to one model and are sorted together. Specify the right"
              + " column with %s, or ignore one, as with %s.",
          table.getName(),
          second.description,
          first.description,
          probeIds.get(rows[worst]),
          y[worst],
          x[worst],
          secondRole.formatAssignment(),
          secondRole.formatExclusion());
    }
    Arrays.stream(contradictions).forEach(k -> contradictoryRows.set(rows[k]));
  }

  /**
   * Returns each row's distance from agreement, as a multiple of its tolerance.
   *
   * @param isFromP whether {@code y} may be smaller, through a t-test or genomic control of all
   *     rows
   */
  private static double[] computeDeviations(
      double[] x, double[] y, double[] errors, boolean isFromP) {
    double medianX = Statistics.median(x);
    double medianY = Statistics.median(y);
    double ratio =
        isFromP && medianX > 0 ? Math.clamp(medianY / medianX, MIN_GENOMIC_CONTROL_RATIO, 1) : 1;
    // The degrees of freedom show in the largest statistics, so two upper quantiles are tried.
    double maxDegrees =
        DegreesOfFreedom.solveDegrees(Statistics.quantile(x, 1), Statistics.quantile(y, 1));
    double upperDegrees =
        DegreesOfFreedom.solveDegrees(Statistics.quantile(x, 0.9), Statistics.quantile(y, 0.9));
    double[] deviations = new double[x.length];
    Arrays.setAll(
        deviations,
        k -> {
          double distance = Math.min(Math.abs(y[k] - x[k]), Math.abs(y[k] - ratio * x[k]));
          if (isFromP) {
            distance =
                Math.min(
                    distance, Math.abs(y[k] - DegreesOfFreedom.convertToNormal(x[k], maxDegrees)));
            distance =
                Math.min(
                    distance,
                    Math.abs(y[k] - DegreesOfFreedom.convertToNormal(x[k], upperDegrees)));
          }
          return (distance - errors[k])
              / (ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.min(x[k], y[k]));
        });
    return deviations;
  }

  private String describeColumn(ColumnRole role) {
    Integer column = columnIndices.get(role);
    return column == null ? role.getId() : Messages.quote(table.getHeader().get(column));
  }
}
