package org.cpgscore.io.weights;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.cpgscore.data.Weights;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.table.ParsedTable;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;

/** Parses the scores of one weight table. */
public final class WeightsParser {
  private final TableReader table;
  private final ColumnSelection selection;
  private final WeightColumns columns;
  private final TableNotes notes;
  private int rowCount;

  public WeightsParser(TableReader table, ColumnSelection selection) {
    String version = table.parseMetadata().get(WeightsWriter.VERSION_KEY);
    if (version != null
        && !List.of(WeightsWriter.LINEAR_VERSION, WeightsWriter.EXTENDED_VERSION)
            .contains(version)) {
      throw InputException.of(
          "%s has format version %s, but this release reads versions up to %s. Upgrade cpgscore.",
          table.getName(), Messages.quote(version), WeightsWriter.EXTENDED_VERSION);
    }
    this.table = table;
    this.selection = selection;
    columns = WeightColumns.resolveColumns(table, selection.columnNames());
    notes = new TableNotes(table);
  }

  /**
   * Reads all rows, and returns the requested scores. May be called only once.
   *
   * @param defaultName the name of a single score; several are named after their labels
   * @param transform overrides the table's transform
   */
  public ParsedTable<List<Weights>> parseScores(
      String defaultName, Optional<Weights.Transform> transform, RunLog log) {
    List<Weights> scores = new ArrayList<>();
    int[] labelColumns = LongTable.findLabelColumns(table, columns);
    if (labelColumns.length == 0) {
      ModelParser model = new ModelParser(table, columns, selection.analysisNames());
      readRows(model::readRow);
      scores.add(model.createWeights(defaultName, notes, true, transform, log));
    } else {
      List<Row> allRows = new ArrayList<>();
      readRows(allRows::add);
      LongTable.Selection selected =
          LongTable.selectScores(table, labelColumns, allRows, selection.analysisNames());
      selected
          .rowsByLabel()
          .forEach((label, rows) -> {
            ModelParser model = new ModelParser(table, columns, selected.remainingNames());
            rows.forEach(model::readRow);
            String name = label.isEmpty() ? defaultName : label;
            scores.add(model.createWeights(name, notes, selected.isSingleScore(), transform, log));
          });
    }
    ParsedTable<List<Weights>> parsed =
        ParsedTable.of(
            List.copyOf(scores),
            table,
            Map.of(
                ColumnRole.PROBE, columns.probe(),
                ColumnRole.WEIGHT, columns.weight(),
                ColumnRole.MEAN, columns.mean()));
    log.recordInterpretation(
        "Columns of " + table.getName(),
        "%s",
        parsed.columns().entrySet().stream()
            .map(entry -> entry.getKey().getId() + " = " + entry.getValue())
            .collect(Collectors.joining(", ")));
    return parsed;
  }

  /** Passes the rows of terms to {@code action}, and collects the other text as notes. */
  private void readRows(Consumer<Row> action) {
    table.forEachRow(
        row -> {
          if (row.countNonEmptyCells() == 1
              && TableNotes.mentionsIntercept(String.join("", row.cells()))) {
            notes.addRow(row);
          } else {
            notes.addMargin(row, columns);
            rowCount++;
            action.accept(row);
          }
        },
        notes::addRow);
    String declaredCount = table.parseMetadata().get(WeightsWriter.ROW_COUNT_KEY);
    if (declaredCount != null && !declaredCount.equals(Integer.toString(rowCount))) {
      throw InputException.of(
          "%s has %s, but its metadata states %s=%s. The file is truncated or was edited. Copy it"
              + " again, or remove that line if the change is intended.",
          table.getName(),
          Messages.formatCount(rowCount, "row"),
          WeightsWriter.ROW_COUNT_KEY,
          declaredCount);
    }
  }
}
