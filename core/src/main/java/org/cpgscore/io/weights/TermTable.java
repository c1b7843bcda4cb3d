package org.cpgscore.io.weights;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.ids.IdIndex;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.table.NumberColumn;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.stats.Indices;

/** Accumulates the probe terms of one score. */
final class TermTable {
  private static final Pattern SQUARED_TERM =
      Pattern.compile("(?i)(?:I\\()?(.+?)(?:_2|\\^2|\\*\\*2|²|[_.]sq(?:uared?)?)\\)?");

  /** A design suffix of EPIC v2 or MSA, and the suffix that R appends to a duplicate name. */
  private static final Pattern CG_SUFFIX = Pattern.compile("(_[TB][CO][12]\\d+)?(\\.\\d+)?");

  /** The distinct terms, in the syntax of {@link WeightTerm}, with parallel arrays. */
  record Terms(List<String> ids, double[] weights, double[] means, double[] sds) {}

  private final TableReader table;
  private final WeightColumns columns;
  private final boolean requiresIlluminaIds;
  private final IdIndex indexByCell = new IdIndex(1);
  private final List<String> termIds = new ArrayList<>();
  private final NumberColumn weights;
  private final NumberColumn means;
  private final NumberColumn sds;

  /** Creates an empty table; with {@code requiresIlluminaIds}, any other term is an error. */
  TermTable(TableReader table, WeightColumns columns, boolean requiresIlluminaIds) {
    this.table = table;
    this.columns = columns;
    this.requiresIlluminaIds = requiresIlluminaIds;
    weights = new NumberColumn(table, columns.weight());
    means = new NumberColumn(table, columns.mean());
    sds = new NumberColumn(table, columns.sd());
  }

  /** Adds the term in {@code row}. Returns false if an earlier row gave it another weight. */
  boolean addTerm(Row row, double weight) {
    String cell = row.getCell(columns.probe());
    int previousIndex = indexByCell.get(cell);
    if (previousIndex >= 0) {
      return weights.get(previousIndex) == weight;
    }
    WeightTerm term = parseTerm(row, cell);
    if (requiresIlluminaIds && !ProbeIds.isProbeId(term.probeId())) {
      if (weight == 0) {
        return true;
      }
      throw table.createCellError(
          row,
          columns.probe(),
          "is not a probe ID, so the methylation matrix has no values for it. Remove the row, and"
              + " add that term to the scores afterwards");
    }
    indexByCell.putIfAbsent(cell, termIds.size());
    termIds.add(term.formatId());
    weights.add(weight);
    means.readValue(row);
    sds.readValue(row);
    if (sds.get(termIds.size() - 1) < 0) {
      throw table.createCellError(row, columns.sd(), "is not a standard deviation");
    }
    return true;
  }

  private WeightTerm parseTerm(Row row, String cell) {
    String baseId = ProbeIds.toBaseId(cell);
    if (baseId.equals(cell) && cell.indexOf('_') < 0 && ProbeIds.isProbeId(cell)) {
      return new WeightTerm(cell, false);
    }
    Matcher square = SQUARED_TERM.matcher(cell);
    boolean isSquared = square.matches() && ProbeIds.isProbeId(square.group(1));
    String id = isSquared ? square.group(1) : cell;
    baseId = ProbeIds.toBaseId(id);
    if (!baseId.startsWith("cg")) {
      return new WeightTerm(id, isSquared);
    }
    Matcher suffix = CG_SUFFIX.matcher(id.substring(baseId.length()));
    // R also writes cg00000029^2 as cg00000029.2, but a second duplicate follows a first.
    if (!suffix.matches()
        || (id.endsWith(".2") && indexByCell.get(id.replaceFirst("2$", "1")) < 0)) {
      throw table.createCellError(
          row,
          columns.probe(),
          "has an unknown suffix. A term is a probe, a replicate such as cg00000029_TC21, or a"
              + " square such as cg00000029_2");
    }
    return new WeightTerm(suffix.group(1) == null ? baseId : baseId + suffix.group(1), isSquared);
  }

  /** Returns the terms. Rows that spell one term differently have their weights added. */
  Terms mergeTerms() {
    IdIndex firstRowByTerm = new IdIndex(termIds.size());
    double[] sums = weights.toArray();
    boolean[] isFirst = new boolean[sums.length];
    for (int row = 0; row < sums.length; row++) {
      int firstRow = firstRowByTerm.putIfAbsent(termIds.get(row), row);
      isFirst[row] = firstRow < 0;
      if (firstRow >= 0) {
        sums[firstRow] += sums[row];
      }
    }
    int[] rows = Indices.filter(sums.length, row -> isFirst[row]);
    return new Terms(
        Indices.gather(termIds, rows),
        Indices.gather(sums, rows),
        Indices.gather(means.toArray(), rows),
        Indices.gather(sds.toArray(), rows));
  }
}
