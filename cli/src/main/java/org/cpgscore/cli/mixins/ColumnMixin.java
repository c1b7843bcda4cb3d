package org.cpgscore.cli.mixins;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import picocli.CommandLine.Option;

/** The options that select columns and rows of summary statistics or weights. */
public final class ColumnMixin {
  @Option(
      names = "--columns",
      order = 20,
      split = ",(?=\\w+=)",
      splitSynopsisLabel = ",",
      paramLabel = "ROLE=NAME",
      description =
          "Names of columns that are not detected automatically. Roles: probe, effect, ratio, se,"
              + " z, p, n, chr and pos for an EWAS; probe, weight and mean for weights.")
  private Map<ColumnRole, String> columns = new EnumMap<>(ColumnRole.class);

  @Option(
      names = "--analysis",
      order = 20,
      paramLabel = "NAME",
      description = "The model, study or trait to read from a file that contains several.")
  private List<String> analyses = new ArrayList<>();

  public ColumnSelection toColumnSelection() {
    return new ColumnSelection(columns, analyses);
  }
}
